"""The rules for reading from the web. Nothing here connects anywhere."""
