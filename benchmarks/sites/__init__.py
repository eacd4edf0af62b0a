"""Measures the way from a web address to a drafted page and to answers."""
