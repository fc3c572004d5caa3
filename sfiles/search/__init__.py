"""Finding words inside granted files."""
