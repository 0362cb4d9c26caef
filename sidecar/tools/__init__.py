"""Holds the MCP tools: their table, the framework that runs them, symbol look-up, and one module or package a tool."""
