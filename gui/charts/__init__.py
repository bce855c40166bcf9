"""Draws charts, on screen and as images, with one drawer."""
