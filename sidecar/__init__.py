"""Talks to clients and people: it holds the MCP server and its tools, the hook, the installer and the command line."""

__version__ = "0.1.0"

SERVER_NAME = "sidecar"
"""The name under which clients know our MCP server."""
LABEL = "[sidecar]"
"""Starts each hint, so that none passes for the words of the user or of a tool."""
