"""Plain questions about real projects, model-labelled, and how well `explore` answers them."""
