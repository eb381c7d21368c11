"""Questions on votes between two systems."""
