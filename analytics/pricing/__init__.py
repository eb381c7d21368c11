"""Prices, throughput, and the choice within limits."""
