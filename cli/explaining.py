"""Commands on why a system wins."""
