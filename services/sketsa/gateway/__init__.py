"""The front door. core.py knows no transport; http.py and grpc.py convert, and call it."""
