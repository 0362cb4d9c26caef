"""Plays the scripted session of `sidecar demo` through the real hooks and server."""
