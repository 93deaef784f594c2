"""What the user asked for. It holds no data."""
