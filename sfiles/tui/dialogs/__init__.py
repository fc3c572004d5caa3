"""What opens over the panes. Only a key or a click opens one."""
