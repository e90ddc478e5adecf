"""The commands on Spark: the local functions, run on parts of a collection."""
