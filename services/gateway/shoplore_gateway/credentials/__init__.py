"""Keys, connectors and agent tokens, and how a request's token becomes a principal."""
