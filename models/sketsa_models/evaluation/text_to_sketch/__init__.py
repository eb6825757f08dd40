"""Measures text to sketch against its goals and with the paper's metrics."""
