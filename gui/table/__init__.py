"""The data table, and the dialogs that read and prepare it."""
