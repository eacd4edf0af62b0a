"""Builds the related-words table. See docs/measuring.md."""
