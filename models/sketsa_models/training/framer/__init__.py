"""Trains the framer on pages that it makes up from the training faces."""
