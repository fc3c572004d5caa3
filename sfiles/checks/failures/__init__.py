"""Reads failures out of a run's output, whichever command started the tool that wrote it."""
