def write(caller, **sections):
    """Write these sections of the Business page, and give the reply."""
    return caller.put("/api/business", {"sections": sections})
