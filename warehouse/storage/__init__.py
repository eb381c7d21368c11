"""The files of a workspace: writing, opening, migrating and repairing them."""
