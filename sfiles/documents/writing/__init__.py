"""Bytes and a change to bytes, for documents. The same input always gives the same output."""
