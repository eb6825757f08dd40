"""Builds what the sketch graph draws from: heads, inner faces, beards and shapes, all on one mean shape."""
