"""Marks that intake leaves in a document's text for the tokeniser."""

# Starts the name of a JSON field or an XML element. The name runs to the next white space.
FIELD = "\x1f"
