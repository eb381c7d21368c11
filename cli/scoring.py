"""Commands on scores and pronunciation."""
