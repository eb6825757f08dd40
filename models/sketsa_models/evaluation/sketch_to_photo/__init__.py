"""Measures sketch to photo, beside the paper's method."""
