"""Text to tokens and features, for training and serving alike."""
