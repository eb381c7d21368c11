"""Rows that would count twice: those of an earlier import, and repeated clicks."""
