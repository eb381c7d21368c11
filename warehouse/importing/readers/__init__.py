"""From files to tables of text: one module for each format."""
