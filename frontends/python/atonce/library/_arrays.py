"""Guards for numpy, which may write to an argument, warn, or compute for long where nothing can interrupt it."""

import operator
import sys
from math import prod
from typing import Any

from atonce.library._entries import native
from atonce.library._primitives import unknown_code

_MOST_ITEMS = 50_000_000
_MOST_PRODUCTS = 5_000_000_000
_INPUTS = {"clip": 3, "where": 3, "choice": 5, "linspace": 2, "normal": 3, "uniform": 3, "integers": 3, "randint": 3}
_OVERWRITING = ("median", "percentile", "quantile")  # `overwrite_input` may be given by position
_SHAPED = "arange choice full integers linspace normal ones permutation rand randint random uniform zeros"


def has_output(function: Any, arguments: tuple[object, ...], options: dict[str, object] | None) -> bool:
    """Whether the call may write to an argument. The scout asks before it knows them all."""
    numpy, name = sys.modules["numpy"], function.__name__
    is_method = getattr(function, "__objclass__", None) is numpy.ndarray
    inputs = function.nin if isinstance(function, numpy.ufunc) else _INPUTS.get(name, 2)
    if options and (options.get("out") is not None or "overwrite_input" in options):
        return True
    if name in _OVERWRITING and len(arguments) > 3 and not is_method:
        return True
    return any(type(each) is numpy.ndarray for each in arguments[inputs:])


def _is_huge(name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> bool:
    """Whether the result is far larger than the arguments, or takes far more steps."""
    numpy = sys.modules["numpy"]
    given = (*arguments, *options.values())
    if name == "arange":
        bounds = [each for each in given if isinstance(each, (int, float, numpy.number))]
        return any(abs(each) > _MOST_ITEMS * min(abs(bounds[-1]) or 1, 1) for each in bounds)
    if name in _SHAPED.split():
        shapes = [each for each in given if type(each) in (tuple, list)] + [given] * (name == "rand")
        return any(prod(size for size in each if type(size) is int) > _MOST_ITEMS for each in shapes[:1])
    shapes = [each.shape if isinstance(each, numpy.ndarray) else (len(each),) for each in arguments if _has_size(each)]
    sizes = [prod(shape) for shape in shapes]
    if name == "diag":
        return any(len(shape) == 1 and shape[0] ** 2 > _MOST_ITEMS for shape in shapes)
    if prod(sizes) <= _MOST_ITEMS or len(shapes) < 2:
        return False
    if name in ("dot", "inner", "matmul"):
        shared = shapes[0][-1] if shapes[0] else 1
        return bool(prod(sizes) / shared > _MOST_PRODUCTS or prod(sizes) / shared**2 > _MOST_ITEMS)
    axes = range(1, max(map(len, shapes)) + 1)
    widest = (max(shape[-axis] for shape in shapes if len(shape) >= axis) for axis in axes)
    return name == "outer" or prod(widest) > max(_MOST_ITEMS, *sizes)


def _has_size(value: object) -> bool:
    return isinstance(value, (list, tuple, range, sys.modules["numpy"].ndarray))


def quietly(function: Any, /, *arguments: Any, **options: Any) -> Any:
    """Calls numpy, but refuses where that might warn, take long or run an object's own code."""
    numpy = sys.modules["numpy"]
    if any(isinstance(each, numpy.ndarray) and each.dtype.hasobject for each in arguments):
        return NotImplemented
    if _is_huge(function.__name__.strip("_"), arguments, options):
        return NotImplemented
    try:
        with numpy.errstate(all="raise"):
            return function(*arguments, **options)
    except FloatingPointError:
        return NotImplemented


@native("reads shares")
def operate(name: str, left: object, right: object) -> Any:
    operands = (left,) if name in ("neg", "pos", "invert") else (left, right)
    return quietly(getattr(operator, f"__{name}__"), *operands)


@native("reads")
def _changed_copy(name: str, array: Any, other: object) -> Any:
    return quietly(getattr(operator, name), array.copy(), other)


def change_array(method: Any, array: Any, other: Any, /) -> Any:
    """Stands for an in-place operator: returns a changed copy, and makes the original's contents unknown."""
    copy = _changed_copy(method.__name__, array, other)
    unknown_code(array)
    return copy
