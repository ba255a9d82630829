"""Judging a model: start at `trial.py`. None of it needs the `train` extra."""
