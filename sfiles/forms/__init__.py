"""PDF bytes to marked text; PDF bytes and answers to PDF bytes. Callers use `api` alone."""
