"""The one-file report, made from answers."""
