"""Taking the memory away as a file, and bringing one in."""
