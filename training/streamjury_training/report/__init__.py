"""Telling people who are no specialists how far to trust a model: start at `report.py`."""
