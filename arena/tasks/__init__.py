"""Listening tasks."""
