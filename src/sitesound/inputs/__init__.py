"""Readers of users' files: audio, tables, labels and recordings sheets."""
