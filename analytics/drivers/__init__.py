"""Models of preference from the axes, and their explanation."""
