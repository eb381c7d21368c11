"""Reading audio, and measuring it with models. All but `decoding` and `loudness` need the `audio` extra."""
