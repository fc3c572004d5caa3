"""Adding and removing whole lines."""
