"""The reader's steps, from characters to attributes. `description.reader` runs them in order."""
