"""The simulated study behind `voicerank demo` and `voicerank simulate`."""
