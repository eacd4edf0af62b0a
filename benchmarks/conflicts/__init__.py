"""How often conflicts are flagged, rightly and wrongly."""
