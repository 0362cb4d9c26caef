"""Ranks symbols and files for a word or a plain question, by text and, where a model is set, by meaning."""
