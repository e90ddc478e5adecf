"""From located, scored posts to the table by region, period and topic."""
