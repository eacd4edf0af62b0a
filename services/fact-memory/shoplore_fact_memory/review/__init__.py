"""The owner's inbox: conflicts, proposals and questions."""
