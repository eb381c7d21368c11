"""Questions on price, speed and what to buy."""
