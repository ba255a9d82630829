"""POST /classify: the worker's verdicts over HTTP."""
