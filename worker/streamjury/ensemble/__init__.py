"""From the members' scores to one calibrated verdict."""
