"""Questions on whether the raters can be trusted."""
