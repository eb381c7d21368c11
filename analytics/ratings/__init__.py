"""Statistics of scores that listeners gave to single clips."""
