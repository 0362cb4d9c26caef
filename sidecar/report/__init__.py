"""`sidecar report`: a project and one session as a single HTML file."""
