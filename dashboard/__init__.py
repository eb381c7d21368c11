"""Everything that a browser shows. Only this package imports Streamlit."""
