"""Avro and JSON Schema values in Confluent's framing. Imported only when a registry is set."""
