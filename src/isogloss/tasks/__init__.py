"""What is inferred from posts: location, sentiment and topics."""
