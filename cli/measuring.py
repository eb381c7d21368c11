"""Commands on machine measures."""
