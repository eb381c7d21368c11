"""Listening tests, their listeners and their trials, as the journal stores them."""
