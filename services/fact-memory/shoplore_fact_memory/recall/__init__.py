"""Getting facts back: by id, as a list, by search, and for a prompt."""
