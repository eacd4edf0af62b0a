"""The REST door, and the OpenAPI document that describes it."""
