"""Search quality and speed. See docs/search.md."""
