"""Serves MCP on stdio and HTTP, and takes each tool call from its session to its record."""
