"""Kafka: the Faust app, its agents, and delivery. `agent.py` is the place to start reading."""
