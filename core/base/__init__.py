"""What everything else stands on: arrays, messages, limits, progress and pieces of work."""
