"""Measures the product: it plays recorded sessions through the live code, with metrics, baselines and benchmarks."""
