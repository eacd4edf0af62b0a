"""The Business page: eight sections, their versions and their confirmation."""
