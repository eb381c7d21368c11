"""Statistics of votes between two systems."""
