"""When a recording began, by the clock."""
