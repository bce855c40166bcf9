"""The panel that edits the settings."""
