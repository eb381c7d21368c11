"""Altair charts of answers, shared by notebooks, the dashboard and the report."""
