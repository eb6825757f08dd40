"""Logs and metrics. Neither ever holds a statement, an attribute, a picture or a key."""
