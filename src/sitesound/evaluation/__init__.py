"""Splits, experiments and scores."""
