"""How good it is: recorded sessions through the live code, with metrics, baselines and benchmarks."""
