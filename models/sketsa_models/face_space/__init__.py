"""From attributes and a seed to the numbers that the sketch graph takes."""
