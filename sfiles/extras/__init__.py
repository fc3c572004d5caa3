"""The outside programs behind the opt-in tools: Deno and the media player."""
