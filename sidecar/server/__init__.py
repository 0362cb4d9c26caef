"""The MCP server on stdio and HTTP, and the path of one tool call from its session to its record."""
