"""The command line: parse arguments, call `Study`, print."""
