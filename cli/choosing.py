"""Commands on prices, the shortlist and the report."""
