def broker() -> None:
    """Run the embedded broker, for trying things out. The first line printed is its host:port."""
    import asyncio

    from streamjury.stream.embedded import embedded_broker
    from streamjury.stream.process import run_process

    stopping = asyncio.Event()

    async def serve() -> None:
        with embedded_broker() as address:
            print(address, flush=True)
            await stopping.wait()

    run_process(serve(), stopping)
