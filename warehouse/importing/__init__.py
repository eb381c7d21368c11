"""From a file as people bring it to rows in the warehouse."""
