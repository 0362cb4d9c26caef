"""The scripted session of `sidecar demo`, which runs through the real hooks and server."""
