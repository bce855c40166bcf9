"""Runs become blocks, and blocks become files."""
