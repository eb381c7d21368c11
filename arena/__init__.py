"""Running a listening test: trials, matchmaking and speech engines."""
