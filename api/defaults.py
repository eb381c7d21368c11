"""The defaults that Python, commands and pages share. It imports nothing, so that a command's help stays quick."""

SEED = 1
INTERVAL = "auto"
MODEL = "bradley-terry"
WEIGHTS = "none"
PERIOD = "auto"
UNIT = "rater"
MIN_VOTES = 30
MIN_RATERS = 15
MARGIN = 10.0
"""In rating points."""
WEAK_SENTENCES = 50
FAILED_SPANS = 10
SEGMENT_SECONDS = 10
SQL_SECONDS = 60
SQL_GIGABYTES = 2
SIMULATED_VOTES = 120_000
SIMULATED_SYSTEMS = 7
URL = "http://localhost:8501"
