"""The stepping loop and best subset."""
