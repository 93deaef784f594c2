"""From results to files and the clipboard."""
