"""Reads documents and slides. Each format's module gives `blocks`, and `builder` makes their outline."""
