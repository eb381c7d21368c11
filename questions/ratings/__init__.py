"""Questions on scores and pronunciation verdicts."""
