"""The few places where the user has to decide something."""
