"""Talking to Kafka: credentials, topics, and aiokafka's clients as the worker needs them."""
