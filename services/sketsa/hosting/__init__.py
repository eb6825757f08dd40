"""The four BentoML services, and the processes that run them."""

import os

# gRPC reads this when it is imported. Its own log lines are not JSON.
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
