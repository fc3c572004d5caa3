"""The use cases. Functions block unless they are async, so call them from a thread."""
