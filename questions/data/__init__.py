"""Bringing data in, collecting it, counting it and copying it."""
