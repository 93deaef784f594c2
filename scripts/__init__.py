"""Tools for contributors. None of them is part of the app."""
