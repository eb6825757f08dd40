"""Trains DF-GAN: as the finisher of the face-space draft, and in the paper's own form as its baseline."""
