"""The “Which method?” dialog, one page to a file."""
