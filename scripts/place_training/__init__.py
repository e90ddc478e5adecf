"""The steps of scripts/train_places.py."""
