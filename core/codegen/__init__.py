"""A recipe as code for other programs."""
