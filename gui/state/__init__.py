"""What is open, the worker that computes on it, and what is remembered between launches."""
