"""Works out what a tool call really did, from its shell command, the disk and the transcript. It knows no client."""
