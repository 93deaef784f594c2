"""The “Which method?” guide, one page to a file."""
