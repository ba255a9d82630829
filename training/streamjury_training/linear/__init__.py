"""Linear classifiers, and the sparse matrices that they are fitted on."""
