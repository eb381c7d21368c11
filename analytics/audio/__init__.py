"""Measuring audio with models. These modules need the `audio` extra."""
