"""Each business's switch for facts, and getting every flip and deletion through to the back ends."""
