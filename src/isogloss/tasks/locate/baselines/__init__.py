"""The word-count baselines of the DeepGeoloc paper. None needs torch."""
