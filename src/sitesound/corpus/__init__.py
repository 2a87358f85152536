"""A machine's windows and their frames, which training and evaluation both draw on."""
