"""Reading a file without storing it: previews, and the options that a refusal suggests."""
