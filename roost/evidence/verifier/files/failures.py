"""Keeps a failure of the verifier itself from looking like a verdict."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import wraps
from typing import ParamSpec

import click

from roost.evidence.verifier.files.sources import Unreadable

P = ParamSpec("P")


def exit_2_on_failure(command: Callable[P, None]) -> Callable[P, None]:
    """Make a command that fails exit with 2. Python's own status is 1, which means "not sound"."""

    @wraps(command)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            return command(*args, **kwargs)
        except click.ClickException:
            raise
        except BrokenPipeError:  # as after `| head`, where a message would only be noise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(2)
        except MemoryError:
            reason = "there is not enough memory for these files"
        except BrokenExecutor:
            reason = "a worker process died, perhaps for lack of memory; try --jobs 1"
        except Exception as error:
            reason = f"the check failed with {error!r:.200}"
        # Raised here, because the memory of the failed call is free only after the `except`.
        raise Unreadable(f"no verdict: {reason}")

    return guarded
