"""Provides what all tools share: argument checking, typed results, token budgets and the index of a work tree."""
