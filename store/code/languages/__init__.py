"""Holds each language's query file, syntax tables and module rules."""
