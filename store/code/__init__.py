"""Files to facts, facts to a resolved graph, and the index that keeps both. A cache: all of it can be rebuilt."""
