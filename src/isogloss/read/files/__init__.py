"""From what the user names to streams of UTF-8: paths, archives, compression, encodings."""
