"""The witness studio: an interview from the first account to a signed-off composite."""
