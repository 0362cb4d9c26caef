"""Works out what a change reaches and breaks: calls that no longer fit, indirect users, tests and risk."""
