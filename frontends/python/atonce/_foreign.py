"""Annotates a function that is defined elsewhere, by rebinding each name for it to the annotated function."""

import sys
from contextlib import suppress
from types import MethodType, ModuleType
from typing import Any, Unpack, cast

from atonce import _engine
from atonce._annotations import Annotation, Function, Options, check_options, configure, without_catalog, wrap
from atonce._objects.classes import all_classes

_LONE_REFERENCES = 2  # the bound method's reference, and the one that `getrefcount` is given


def _replace_in_class(owner: type, function: object, annotated: Any) -> None:
    for name, member in list(vars(owner).items()):
        with suppress(TypeError):  # a built-in class cannot be changed
            if without_catalog(member) is function:
                type.__setattr__(owner, name, annotated)
            elif type(member) in (staticmethod, classmethod) and without_catalog(member.__func__) is function:
                type.__setattr__(owner, name, type(member)(annotated))


def _is_it(value: object, function: object) -> bool:
    return value is function or (type(value) is _engine.Annotated and without_catalog(value) is function)


def _replace_everywhere(function: object, annotated: Any) -> None:
    # A lazy module would load itself if it were asked for its namespace in the usual way.
    modules = [module for module in list(sys.modules.values()) if issubclass(type(module), ModuleType)]
    namespaces = [object.__getattribute__(module, "__dict__") for module in modules]
    for namespace in [*namespaces, getattr(function, "__globals__", {})]:
        namespace.update({name: annotated for name, value in list(namespace.items()) if _is_it(value, function)})
    if "." in getattr(function, "__qualname__", ""):
        for owner in all_classes():
            _replace_in_class(owner, function, annotated)


def _annotate_method(method: MethodType, annotation: str, options: Options) -> Any:
    is_temporary = sys.getrefcount(method.__self__) <= _LONE_REFERENCES
    receiver, function = method.__self__, without_catalog(method.__func__)
    owners = (receiver if isinstance(receiver, type) else type(receiver)).__mro__
    if is_temporary or isinstance(receiver, type) or not hasattr(receiver, "__dict__"):
        annotated = wrap(function, annotation, options)
        for owner in owners:
            _replace_in_class(owner, function, annotated)
        return MethodType(annotated, receiver)

    annotated = wrap(method, annotation, options)
    names = {name for owner in owners for name, member in vars(owner).items() if without_catalog(member) is function}
    vars(receiver).update({name: annotated for name in names if getattr(receiver, name) == method})
    _replace_everywhere(method, annotated)
    return annotated


def annotated_in(function: object) -> _engine.Annotated | None:
    """The annotated function behind a function or method, or None. One that the catalog annotated gives None."""
    inner = function.__func__ if isinstance(function, MethodType) else function
    return inner if type(inner) is _engine.Annotated and not inner._entry else None


def annotate(function: Function, annotation: Annotation, /, **options: Unpack[Options]) -> Function:
    """Annotates a function or method where it stands, in every module and class that has it, and returns it annotated.

    A bound method is annotated for its own object; or for the class, if the object is a temporary or has no __dict__.
    A function that no module or class has, and a method of a built-in type, are annotated only in what is returned.
    """
    check_options(annotation, options)
    if already := annotated_in(function):
        configure(already, annotation, options)
        return function
    if isinstance(function, MethodType):
        return cast(Function, _annotate_method(function, annotation, options))
    if isinstance(function, type):
        raise TypeError(f"{function.__qualname__} is a class; annotate one of its methods")
    annotated: Function = wrap(function, annotation, options)
    _replace_everywhere(without_catalog(function), annotated)
    return annotated
