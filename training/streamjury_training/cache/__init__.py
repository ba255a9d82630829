"""What training keeps in the user's cache folder, so that slow work is done once."""
