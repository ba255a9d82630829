"""Dead letters, read back: what they are, and sending each message to its input again."""
