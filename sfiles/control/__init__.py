"""The routes by which the shell, the guard and the chat plugin reach the running app."""
