"""Loading, framing and drawing images."""
