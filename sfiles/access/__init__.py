"""The gate: the only maker of a checked path."""
