"""Torch layers and the one training loop. Nothing on the default path imports these."""
