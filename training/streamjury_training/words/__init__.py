"""What training knows of words: the vocabulary, and its lemmas, stop words and vectors."""
