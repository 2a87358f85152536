"""Trained models: making, storing and applying them."""
