"""From the cells of an export to typed values: dates, points, ids, text."""
