"""Turns frozen values into strict JSON and back. Their arrays go to one pool for each type."""

import json
import math
from collections.abc import Mapping
from typing import Any, TypeVar, get_origin

import numpy as np
from cattrs.preconf.json import make_converter
from numpy.typing import NDArray

T = TypeVar("T")
Pools = Mapping[str, NDArray[Any]]

_POOL_TYPES = {"b": "bool", "i": "int64", "f": "float64"}


def _is_array(kind: Any) -> bool:
    return (get_origin(kind) or kind) in (np.ndarray, NDArray)


def encode(value: object) -> tuple[bytes, Pools]:
    pieces: dict[str, list[NDArray[Any]]] = {}
    filled = dict.fromkeys(_POOL_TYPES.values(), 0)

    def pooled(array: NDArray[Any]) -> dict[str, object]:
        pool = _POOL_TYPES[array.dtype.kind]
        pieces.setdefault(pool, []).append(array.ravel())
        filled[pool] += array.size
        return {"pool": pool, "start": filled[pool] - array.size, "shape": array.shape}

    converter = make_converter()
    converter.register_unstructure_hook_func(_is_array, pooled)
    converter.register_unstructure_hook(float, lambda x: x if math.isfinite(x) else str(x))
    # Unlike `dumps`, which is one long call, `iterencode` lets the window's thread run meanwhile.
    encoder = json.JSONEncoder(allow_nan=False, default=np.generic.item)
    text = "".join(encoder.iterencode(converter.unstructure(value)))
    return text.encode(), {name: np.concatenate(part, dtype=name) for name, part in pieces.items()}


def decode(plain: object, pools: Pools, kind: type[T]) -> T:
    def unpooled(place: Mapping[str, Any], _: object) -> NDArray[Any]:
        start, shape = place["start"], place["shape"]
        return pools[place["pool"]][start : start + math.prod(shape)].reshape(shape)

    converter = make_converter()
    converter.register_structure_hook_func(_is_array, unpooled)
    return converter.structure(plain, kind)
