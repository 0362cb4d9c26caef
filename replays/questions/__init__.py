"""Holds model-labelled plain questions about real projects, and scores how well `explore` answers them."""
