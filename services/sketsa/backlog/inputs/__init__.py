"""Turns each kind of input into rows."""
