"""From photos to a release. Needs the `train` extra."""
