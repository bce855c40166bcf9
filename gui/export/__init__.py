"""Reports, images and the clipboard. Nothing here knows the window."""
