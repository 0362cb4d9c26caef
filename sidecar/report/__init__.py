"""Builds what `sidecar report` writes: a project and one session as a single HTML file."""
