"""Keeps the index equal to a tree of files. Only the process that holds the indexing lock writes."""
