"""What a change reaches and breaks: fit of calls, spread through the graph, tests and risk."""
