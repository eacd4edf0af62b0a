"""People, their businesses, and who belongs where."""
