"""Edits a client's configuration so that it runs us. Each client's own package says where and how."""
