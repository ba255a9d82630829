def lag() -> None:
    raise NotImplementedError
