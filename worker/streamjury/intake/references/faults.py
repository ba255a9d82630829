"""How fetching a reference can fail."""

from streamjury.intake.readings import Refusal, Unavailable


def forbidden(reference: str, problem: str) -> Refusal:
    return Refusal("forbidden_reference", f"The reference {reference!r:.300} {problem}.")


def missing(reference: str) -> Refusal:
    return Refusal(
        "missing_reference", f"There is no file at {reference!r:.300}. Store it, then send it."
    )


def down(root: object, error: Exception) -> Unavailable:
    return Unavailable(f"The root {root} cannot be read ({error!r:.200}). Check that it is up.")
