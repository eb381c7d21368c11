"""Statistics: arrays and frames in, frozen results out. No database and no user interface."""
