"""Choosing what to label, and the page on which it is labelled."""
