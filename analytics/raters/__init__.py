"""Each rater's bias, habits and agreement with the others."""
