"""Listings, pages and table queries, as text that is ready for a small model."""
