"""Sketsa."""
