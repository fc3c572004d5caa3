"""A project's declared commands, their runs and their results."""
