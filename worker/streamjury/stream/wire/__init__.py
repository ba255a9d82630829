"""Kafka's record batches, read and written by kernels."""
