"""Implements `query_graph`, with one module for each family of queries."""
