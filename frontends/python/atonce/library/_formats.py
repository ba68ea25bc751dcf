"""Guards for parsers and templates. Each refuses where the library might do what the guard cannot see."""

import os
import sys
from copy import deepcopy
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from weakref import ref

from atonce.library._entries import native
from atonce.library._files import may_change
from atonce.library._primitives import unknown, unknown_code


def plainly_decoded(method: Any, decoder: Any, /, *arguments: object, **options: object) -> Any:
    has_hooks = decoder.object_hook or decoder.object_pairs_hook or type(decoder.parse_constant) is FunctionType
    is_plain = not has_hooks and decoder.parse_float is float and decoder.parse_int is int
    return method(decoder, *arguments, **options) if is_plain else NotImplemented


@native("inspects")
def _place_of(section: object) -> tuple[Any, str]:
    return vars(section)["_parser"], vars(section)["_name"]


class Section:
    def __init__(self, section: Any) -> None:
        self.real = section
        self.parser, self.name = _place_of(section)

    def __contains__(self, key: Any) -> Any:
        return self.parser.has_option(self.name, key)

    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            raise KeyError(key)
        return self.get(key)

    def __getattr__(self, name: str) -> Any:
        if name not in ("get", "getboolean", "getfloat", "getint"):
            return self._change
        return lambda key, fallback=None: getattr(self.parser, name)(self.name, key, fallback=fallback)

    def _change(self, *arguments: Any, **options: Any) -> Any:
        return unknown_code(self.real, self.parser)

    __setitem__ = __delitem__ = _change


# YAML.


@native("reads")
def _from_yaml(text: Any) -> Any:
    return sys.modules["yaml"].safe_load(text)


def load_yaml(stream: Any) -> Any:
    return _from_yaml(stream if type(stream) in (str, bytes) else stream.read())


@native("reads")
def _as_yaml(name: str, data: Any, options: Any) -> Any:
    return getattr(sys.modules["yaml"], name)(data, **options)


def dump_yaml(function: Any, data: Any, stream: Any = None, **options: Any) -> Any:
    if stream is None:
        return _as_yaml(function.__name__, data, options)
    stream.write(unknown())
    return None


# Jinja.

# What the code of a template names if it includes another, or draws at random.
_UNFORESEEN = frozenset({"get_template", "select_template", "get_or_select_template", "random", "lipsum"})


def _is_plain_environment(environment: Any) -> bool:
    is_steady = all(
        type(each) in (str, int, float, bool) or name in sys.modules["jinja2.defaults"].DEFAULT_NAMESPACE
        for name, each in environment.globals.items()
    )
    # The guard sees a function when it is entered, but not a cache around it or a method that is written in C.
    hooks = (*environment.filters.values(), *environment.tests.values())
    is_seen = all(
        type(each) in (FunctionType, MethodType, type) or type(getattr(each, "__self__", None)) is ModuleType
        for each in hooks
    )
    return is_steady and is_seen and not environment.is_async


def template(kind: Any, source: object, **options: object) -> Any:
    return kind(source, **options) if all(type(each) in (str, bool) for each in options.values()) else NotImplemented


def template_in(method: Any, environment: Any, source: object) -> Any:
    return method(environment, source) if _is_plain_environment(environment) else NotImplemented


@native("reads")
def _folders_of(environment: Any) -> Any:
    loader = environment.loader
    is_plain = type(loader) is sys.modules["jinja2"].FileSystemLoader and _is_plain_environment(environment)
    return list(loader.searchpath) if is_plain and environment.bytecode_cache is None else NotImplemented


@native("reads")
def _template_named(environment: Any, name: str) -> Any:
    """Finds a Jinja template by name, without changing the environment's cache."""
    cache = environment.cache
    kept = getattr(cache, "_mapping", cache or {}).get((ref(environment.loader), name))
    is_fresh = kept is not None and (not environment.auto_reload or kept.is_up_to_date)
    return kept if is_fresh else environment.loader.load(environment, name, environment.make_globals(None))


_templates: dict[object, Any] = {}  # only the scout's overlay ever has entries here


def load_template(environment: Any, name: Any, *others: Any, **options: Any) -> Any:
    if others or options:
        return unknown_code(others, options)
    for folder in _folders_of(environment):
        if may_change(os.path.join(folder, name)):
            return unknown()
    if (environment, name) not in _templates:
        _templates[environment, name] = _template_named(environment, name)
    return _templates[environment, name]


def _names_in(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if type(each) is CodeType for name in _names_in(each))
    return [*code.co_names, *inner]


def render(template: Any, /, *arguments: object, **keywords: object) -> Any:
    """Renders a Jinja template on copies of its arguments, and refuses if the template has changed them."""
    functions = [template.root_render_func, *template.blocks.values()]
    words = {each for function in functions for each in (*_names_in(function.__code__), *function.__code__.co_consts)}
    has_own_globals = bool(template.globals.maps[0])
    if words & _UNFORESEEN or has_own_globals or not _is_plain_environment(template.environment):
        return NotImplemented
    copies = deepcopy((arguments, keywords))
    text = template.render(*copies[0], **copies[1])
    return text if copies == (arguments, keywords) else NotImplemented
