"""Breaks every part of a cluster under load, and accounts for every job."""
