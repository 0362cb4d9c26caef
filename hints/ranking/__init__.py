"""Predicts which files the agent will need next, from weighted signals."""
