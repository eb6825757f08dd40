"""Models that took no part in training, run in an environment of their own."""
