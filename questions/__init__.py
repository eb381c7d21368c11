"""The questions that a `Study` answers, one topic to a module."""
