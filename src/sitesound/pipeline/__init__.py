"""What the Snakefile and the rules' scripts share."""
