"""The attribute schema, and the reader that turns words into it."""
