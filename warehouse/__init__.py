"""Reading files, storage, slices and the SQL console. No statistics."""
