"""Facts: redacted before saving, searched by keyword, deleted on request."""
