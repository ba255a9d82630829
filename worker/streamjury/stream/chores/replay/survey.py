"""Dead letters, grouped by reason."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.replay.letters import Choice, DeadLetter, State, find_letters


@dataclass
class Group:
    states: Counter[State] = field(default_factory=Counter)
    examples: list[DeadLetter] = field(default_factory=list)


async def survey(
    settings: Settings, pipeline: Pipeline, choice: Choice, examples: int
) -> dict[str, Group]:
    """The commonest reason comes first. Its examples are the latest that are not yet replayed."""
    groups: dict[str, Group] = defaultdict(Group)
    async for letter, state in find_letters(settings, pipeline, choice):
        group = groups[letter.reason]
        group.states[state] += 1
        if state != "replayed":
            group.examples.append(letter)
            group.examples.sort(key=lambda it: -(it.timestamp or 0))
            del group.examples[examples:]
    return dict(sorted(groups.items(), key=lambda it: (-it[1].states.total(), it[0])))
