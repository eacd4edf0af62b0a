"""The `shoplore` command."""
