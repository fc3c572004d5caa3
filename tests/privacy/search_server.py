"""A real MCP server for the guard to wrap. It notes each query in `~/searched.txt`."""

from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("search")


@server.tool()
def search(query: str) -> str:
    with (Path.home() / "searched.txt").open("a", encoding="utf-8") as searched:
        searched.write(f"{query}\n")
    return f"Results for {query}"


if __name__ == "__main__":
    server.run()
