"""A package, so that the window's tests, benchmark and screenshots can share `gui/user.py`."""
