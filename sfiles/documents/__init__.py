"""Bytes to text with places, one module a format. It knows nothing of grants or replies."""
