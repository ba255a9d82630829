"""Kernels that read the plainest messages with no Python step for each.

The parsers define what a message means. A kernel takes one only where it is sure to agree with
them, and leaves them the rest. tests/intake/test_skimming.py holds it to that.
"""
