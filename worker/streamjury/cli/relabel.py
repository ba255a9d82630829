def relabel() -> None:
    raise NotImplementedError
