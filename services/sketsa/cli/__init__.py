"""The `sketsa` command."""
