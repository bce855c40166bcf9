"""The usual ways in which ordinary data misleads, each found and given a one-click remedy."""
