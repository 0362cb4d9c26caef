"""Defines what a language supplies to the extractor and the resolver, and what they offer it in return."""
