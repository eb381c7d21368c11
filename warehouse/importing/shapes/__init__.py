"""From the shapes in which tools and people write answers to a row for each answer."""
