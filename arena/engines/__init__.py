"""Speech engines: starting them, timing them, and making clips with them."""
