"""The interview, the brief and the keep list, and the facts that follow the first two."""
