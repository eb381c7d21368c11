"""The SQL behind the questions, and the console for people's own."""
