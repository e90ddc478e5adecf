"""The steps of scripts/check_installs.py."""
