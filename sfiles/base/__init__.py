"""What every other package stands on. It knows nothing of grants or proposals."""
