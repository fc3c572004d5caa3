"""LM Studio's own files."""
