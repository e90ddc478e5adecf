"""Splits by author, metrics and calibration."""
