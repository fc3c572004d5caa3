"""Text, colours, pages, and the widgets that draw just their visible lines."""
