"""What a face is: descriptions, images, networks and releases. Knows no server."""
