"""A folder of versions: checking a model, promoting it and rolling it back."""
