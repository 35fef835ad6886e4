"""Running spaCy's networks on NumPy's BLAS, which is about twice as fast as spaCy's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from threadpoolctl import ThreadpoolController

if TYPE_CHECKING:
    from thinc.api import Model, NumpyOps


@cache
def _blas() -> tuple[NumpyOps, ThreadpoolController]:
    from thinc.api import NumpyOps

    return NumpyOps(use_blis=False), ThreadpoolController()


def cpu_layers(models: Iterable[Model]) -> list[Model]:
    """Return the layers that run on spaCy's default, and not on a GPU or Apple's library."""
    default = type(_blas()[0])
    return [layer for model in models for layer in model.walk() if type(layer.ops) is default]


@contextmanager
def numpy_blas(layers: list[Model]) -> Iterator[None]:
    """Lend NumPy's BLAS to some layers: on one thread, so that workers do not crowd each other."""
    ops, threads = _blas()
    own = [layer.ops for layer in layers]
    try:
        for layer in layers:
            layer.ops = ops
        with threads.limit(limits=1, user_api="blas"):
            yield
    finally:
        for layer, before in zip(layers, own, strict=True):
            layer.ops = before
