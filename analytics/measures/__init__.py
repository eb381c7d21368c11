"""Statistics of the scores that programs gave."""
