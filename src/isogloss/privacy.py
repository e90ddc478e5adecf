"""The one limit behind every promise of privacy."""

# Nothing is published or saved, be it a cell, a word or a place, that fewer authors stand behind.
MIN_AUTHORS = 10
