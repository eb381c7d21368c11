"""Experiments with a known truth. Tests run a few draws of each, and the benchmarks thousands."""
