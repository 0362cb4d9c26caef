"""Implements `prepare_change`, which reports what a change reaches and breaks."""
