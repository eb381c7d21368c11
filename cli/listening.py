"""Commands on listening tests."""
