"""A Kafka topic in; located and scored posts out, and estimates as periods close."""
