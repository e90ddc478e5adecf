"""Limits on training, which a Spark setting of the same name changes."""

from pyspark.sql import SparkSession

from isogloss.errors import IsoglossError

SAMPLE_POSTS = "spark.isogloss.samplePosts"
TRAINERS = "spark.isogloss.trainers"
_USUAL = {SAMPLE_POSTS: 1_000_000, TRAINERS: 8}


def limit(session: SparkSession, name: str) -> int:
    value = str(session.conf.get(name, None) or _USUAL[name]).strip()
    if not (value.isdecimal() and int(value)):
        raise IsoglossError(f"{name}={value}: give a whole number above 0, such as {_USUAL[name]}.")
    return int(value)
