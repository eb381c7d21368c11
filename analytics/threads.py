"""Keeping the linear algebra library from crowding out our own threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

THREADS_FROM = 300_000
"""The number of observations from which raters and sentences are summed side by side."""


@contextmanager
def room_for_threads(observations: int = THREADS_FROM) -> Iterator[None]:
    """After each small product, OpenBLAS's threads spin for a while on the cores that the sums need."""
    if observations < THREADS_FROM:
        yield
        return
    with _controller().limit(limits=1, user_api="blas"):
        yield


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
