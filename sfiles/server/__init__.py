"""The model's door: the tools over MCP."""
