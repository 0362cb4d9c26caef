"""Turns files into facts and facts into a resolved graph, and keeps both in an index. All of it can be rebuilt."""
