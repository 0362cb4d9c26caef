"""gemini-cli."""
