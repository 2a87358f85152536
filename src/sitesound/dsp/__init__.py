"""Signal processing, in float32 blocks."""
