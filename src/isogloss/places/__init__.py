"""Regions and their boundaries, the gazetteer, and the reading of place names."""
