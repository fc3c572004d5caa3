"""Each pane is a list, the page for its selected item, and keys."""
