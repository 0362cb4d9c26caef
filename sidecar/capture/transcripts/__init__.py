"""Turns a client's transcript into the events that hooks would have recorded."""
