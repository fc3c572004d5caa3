"""Proposals, and the journal: the only code that writes a user's file."""
