"""What the Kafka commands do, other than `run`."""
