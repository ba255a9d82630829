"""A pipeline's models while it runs: promotions, the shadow, and feedback."""
