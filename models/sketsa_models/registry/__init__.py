"""Releases, the registry that holds them, and the rules for putting one to use."""
