"""A classifier on a pretrained network's embeddings. docs/embedding.md explains its use."""
