"""The model folder: its format, its checksums, and the starter models."""
