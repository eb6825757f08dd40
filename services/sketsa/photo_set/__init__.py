"""Reads an agency's folder of photos and its labels file, for the training job."""
