"""Normalising, tokens, hashed n-grams and language."""
