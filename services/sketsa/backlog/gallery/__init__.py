"""The HTML gallery."""
