"""Evaluation tables and their figures."""
