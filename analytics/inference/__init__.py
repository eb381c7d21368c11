"""Variances, intervals and rank ranges, for any estimate."""
