"""Data made by the workflow's rules."""
