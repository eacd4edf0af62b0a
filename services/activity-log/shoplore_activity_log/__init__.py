"""Who changed what and when, without anyone's words."""
