"""Beyond one machine: Spark, Kafka and live collection."""
