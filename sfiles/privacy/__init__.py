"""Keeps details that the model was shown from leaving through its other tools."""
