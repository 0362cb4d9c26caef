"""What is known: the code graph, the journal and memories. Knows no client and words no hint."""
