"""How a child process runs one of our modules, and imports what its parent would.

Not multiprocessing's: a fork is unsafe among threads, and a spawn runs the user's script again.
"""

import os
import sys


def command(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]


def environment() -> dict[str, str]:
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
