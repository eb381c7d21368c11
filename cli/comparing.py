"""Commands on comparisons and raters."""
