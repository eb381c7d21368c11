"""The pages of the dashboard: one script to a page."""
