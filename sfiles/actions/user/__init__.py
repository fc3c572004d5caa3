"""What only the user can do, from the app, the shell or the chat."""
