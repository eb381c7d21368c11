"""Questions on the scores that programs gave."""
