"""Messages between the judge and the confined process.

Requests are pickles, which the child may trust. Replies are JSON and raw numbers of limited size,
since unpickling one would run the student's code in the judge.
"""

import json
import math
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.exercises.framework.observing import Failure, Outcome, ReturnedFunction
from helpers.exercises.framework.plain_values import MAX_DEPTH, MAX_NUMBERS, Opaque

HEADER = struct.Struct("!QQ")
MAX_JSON_BYTES = 10 * 2**20
MAX_ARRAY_BYTES = 8 * MAX_NUMBERS
_DTYPES = ("bool", "int64", "float64")


def frame(first: bytes, second: bytes = b"") -> bytes:
    return HEADER.pack(len(first), len(second)) + first + second


def pack_outcome(outcome: Outcome, keep: Callable[[ReturnedFunction], int]) -> bytes:
    """`keep` stores a returned function in the child, and gives the number to call it by."""
    arrays = bytearray()

    def pack(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            start = len(arrays)
            arrays.extend(value.tobytes())
            return {"array": [value.dtype.name, value.shape, start]}
        if isinstance(value, list | tuple):
            items = [pack(item) for item in value]
            return items if isinstance(value, list) else {"tuple": items}
        if isinstance(value, Opaque):
            return {"opaque": value.type_name}
        return {"function": keep(value)} if isinstance(value, ReturnedFunction) else value

    failure = outcome.failure and vars(outcome.failure)
    message = vars(outcome) | {"value": pack(outcome.value), "failure": failure, "printed_text": ""}
    return frame(json.dumps(message).encode(), bytes(arrays))


def unpack_outcome(message: Any, arrays: bytes, function: Callable[[int], Any]) -> Outcome:
    """Raises `ValueError` or `TypeError` on anything that `pack_outcome` could not have written."""
    used = 0

    def unpack(value: Any, depth: int) -> Any:
        nonlocal used
        match value:
            case _ if depth > MAX_DEPTH + 1:
                pass
            case None | bool() | float():
                return value
            case int() if abs(value) < 2**63:
                return value
            case list():
                return [unpack(item, depth + 1) for item in value]
            case {"tuple": list(items)}:
                return tuple(unpack(items, depth))
            case {"opaque": name}:
                return Opaque(_word(name))
            case {"function": int(number)}:
                return function(number)
            case {"array": [dtype, [_, *_] as shape, start]} if dtype in _DTYPES and start == used:
                if all(isinstance(n, int) and 0 <= n <= MAX_NUMBERS for n in shape):
                    array = np.frombuffer(arrays, dtype, math.prod(shape), used)
                    used += array.nbytes
                    return array.reshape(shape).copy()
        raise ValueError("not plain data")

    match message:
        case {
            "value": value,
            "failure": failure,
            "printed": bool(printed),
            "changed_arguments": list(changed),
            "borrowed": None | str() as borrowed,
            "called": list(called),
            "globals_read": list(names),
            "slips": list(slips),
        }:
            return Outcome(
                unpack(value, 0),
                None if failure is None else _failure(**failure),
                printed,
                tuple(position for position in changed if isinstance(position, int)),
                borrowed and _word(borrowed),
                tuple(map(_word, called)),
                tuple(map(_word, names[:5])),
                tuple(map(_word, slips[:20])),
            )
    raise ValueError("not an outcome")


def _failure(
    kind: Any, message: Any, type_name: Any, function: Any, line_number: Any, line: Any
) -> Failure:
    if kind not in ("exception", "limit", "crash") or not isinstance(line_number, int):
        raise ValueError("not a failure")
    words = _word(message, 500), _word(type_name), _word(function)
    return Failure(kind, *words, line_number % 100_000, _word(line, 300))


def _word(value: Any, length: int = 60) -> str:
    return str(value)[:length].encode(errors="replace").decode()
