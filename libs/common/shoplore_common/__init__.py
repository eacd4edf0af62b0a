"""What two or more Shoplore services need."""
