"""Listing, paging, documents and content search, as text that is ready for a small model."""
