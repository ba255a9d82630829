"""What the members that are trained in Keras share."""
