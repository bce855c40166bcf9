"""A table and settings become a recipe, and a recipe gives a design."""
