"""Fitting the combiners and the cascade, on scores of rows that the members did not train on."""
