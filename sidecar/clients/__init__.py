"""One adapter for each client: its hook payloads and tool calls in, its hook output back. All pure."""
