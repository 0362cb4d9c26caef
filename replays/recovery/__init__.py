"""Our summary beside the client's, at real compactions."""
