"""The four BentoML services, and the processes that run them."""
