"""The frame that every face is drawn in."""

SIZE = 256
EYES_MIDPOINT = (128.0, 122.0)
EYE_DISTANCE = 60.0
EYES_TO_MOUTH = 66.0

# The plain backdrop of every photo, as a gray level.
BACKDROP = 222
