"""One figure a file: `draw` takes a table and returns a matplotlib figure."""
