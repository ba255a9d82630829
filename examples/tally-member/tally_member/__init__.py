"""An example of a member of your own: each word votes for the labels that it was met under."""
