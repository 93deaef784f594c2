"""The window. It shows the document, and holds no arithmetic."""
