"""Settings, notes, errors, progress and other values that every layer shares."""
