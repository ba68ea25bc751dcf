"""Whose code it is: the user's own, or that of Python, atonce or an installed package."""

import os
import sys
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from atonce import _engine
from atonce._objects.classes import class_name, is_written_in_python, module_name, namespace_of

_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD_PLACES = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
_PACKAGE_FOLDERS = (f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}")

_adopted: tuple[str, ...] = ()  # the folders and files of installed packages that count as the user's


def is_users_file(file: str) -> bool:
    """Whether a source file is the user's. Code that came from no file, as `exec` makes it, counts as theirs."""
    if file.startswith(_adopted):
        return True
    is_installed = _PACKAGE_FOLDERS[0] in file or _PACKAGE_FOLDERS[1] in file
    return not (is_installed or file.startswith(_STANDARD_PLACES) or file.startswith(_OWN_FOLDER))


def full_name(thing: Any) -> str:
    """The module and qualified name of a function or a class, the name of a module, or that of an object's class."""
    kind = type(thing)
    if kind is FunctionType:
        return f"{thing.__globals__.get('__name__')}.{thing.__code__.co_qualname}"
    if issubclass(kind, type):
        return class_name(thing)
    if issubclass(kind, ModuleType):
        return str(namespace_of(thing).get("__name__"))
    if kind is BuiltinFunctionType:
        owner = thing.__self__ if issubclass(type(thing.__self__), type) else type(thing.__self__)
        return f"{thing.__module__ or module_name(owner)}.{thing.__qualname__}"
    if kind is MethodDescriptorType or kind is WrapperDescriptorType:
        return f"{class_name(thing.__objclass__)}.{thing.__name__}"
    return class_name(kind)


def is_pythons(top: str) -> bool:
    """Whether a top-level module of this name is part of Python or of atonce."""
    return top in sys.stdlib_module_names or top == "atonce" or top.startswith("namedtuple_")


def _loaded(name: str) -> dict[str, Any] | None:
    module = sys.modules.get(name)
    return namespace_of(module) if module is not None and issubclass(type(module), ModuleType) else None


def _is_users_namespace(namespace: dict[str, Any]) -> bool:
    name, file = namespace.get("__name__"), namespace.get("__file__")
    if type(name) is not str:
        return type(file) is not str or is_users_file(file)
    if name == "__main__":
        return True
    if type(file) is str:
        return is_users_file(file) and not file.endswith(".so")
    top = name.partition(".")[0]
    if is_pythons(top):
        return False
    if "__path__" in namespace:  # a package without an __init__.py
        folders = getattr(namespace["__path__"], "_path", namespace["__path__"])
        return type(folders) is list and any(is_users_file(f"{folder}{os.sep}") for folder in folders)
    package = _loaded(top)
    return package is None or package is namespace or package.get("__name__") != top or _is_users_namespace(package)


def is_users(thing: Any) -> bool:
    """Whether a module, its globals, a code object, a function or a class is the user's. Others go by their class."""
    kind = type(thing)
    if kind is FunctionType:
        return _is_users_namespace(thing.__globals__)
    if kind is CodeType:
        return is_users_file(thing.co_filename)
    if kind is dict:
        return _is_users_namespace(thing)
    if kind is MethodType:
        return is_users(thing.__func__)
    if issubclass(kind, ModuleType):
        return _is_users_namespace(namespace_of(thing))
    owner = thing if issubclass(kind, type) else kind
    name = module_name(owner)
    return _is_users_namespace(_loaded(name) or {"__name__": name}) and is_written_in_python(owner)


def package_of(thing: object) -> ModuleType | None:
    """The top module of the installed package that a module, a function, a class or an object comes from."""
    top = full_name(thing).partition(".")[0]
    return None if is_pythons(top) or is_users(thing) else sys.modules.get(top)


def adopt(function: FunctionType) -> None:
    """Makes the installed package that defines `function` count as the user's, as that in which a run begins does."""
    global _adopted
    package = _loaded(str(function.__globals__.get("__name__")).partition(".")[0]) or {}
    file = package.get("__file__") or function.__globals__.get("__file__")
    if type(file) is not str or is_users_file(file) or file.startswith(_OWN_FOLDER):
        return
    if any(folder in file for folder in _PACKAGE_FOLDERS):
        _adopted += (os.path.dirname(file) + os.sep if "__path__" in package else file,)
        _engine.forget_kinds()
