import sys
from typing import Annotated

import typer

from streamjury.cli.kafka_options import Brokers, Config, Topic, settings_for


def tail(
    topic: Topic,
    count: Annotated[int | None, typer.Option(min=1, help="End after this many.")] = None,
    from_beginning: Annotated[
        bool, typer.Option("--from-beginning", help="Start at the oldest message.")
    ] = False,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Print the value of each message of a topic, one to a line."""
    import asyncio
    from contextlib import aclosing

    from streamjury.observe.terminal import one_line
    from streamjury.stream.chores.messages import follow
    from streamjury.stream.framing import open_decoder

    settings = settings_for(config, brokers)
    readable = open_decoder(settings)

    async def show(left: int) -> None:
        async with aclosing(follow(settings, topic, from_beginning=from_beginning)) as arrivals:
            async for records in arrivals:
                for record in records[:left]:
                    value = b"null" if record.value is None else readable(record.value)
                    line = one_line(value.decode(errors="backslashreplace"))
                    sys.stdout.buffer.write(f"{line}\n".encode())
                sys.stdout.buffer.flush()
                left -= len(records)
                if left <= 0:
                    return

    asyncio.run(show(count or sys.maxsize))
