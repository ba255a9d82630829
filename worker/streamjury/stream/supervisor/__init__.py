"""`run --workers N`: several worker processes behind one port. The supervisor loads no model."""
