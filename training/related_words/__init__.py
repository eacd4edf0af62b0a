"""Builds the related-words table. See docs/search.md."""
