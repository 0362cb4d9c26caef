"""Turns the files' facts into edges, and records what each file looked up."""
