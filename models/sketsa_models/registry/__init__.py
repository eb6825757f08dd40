"""Releases and their manifests."""
