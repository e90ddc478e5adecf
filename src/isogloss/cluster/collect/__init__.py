"""Posts from a live service or from files, into a Kafka topic or rotating files."""
