"""Looks through the objects of a call for anything that has to stay in program order, and runs none of their code.

That is, above all, code of the user's which the library would call: a hook, a tool, a validator, a mock transport. Such
code may run early only if it does nothing but compute, by the judgment that the sharing of calls uses.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from atonce import _engine
from atonce._objects import Kind, class_name, is_users, kind_of
from atonce._objects.classes import ancestry, attributes_of, is_model, member_of, members
from atonce._objects.owners import full_name, is_pythons

_MOST_OBJECTS = 200_000
_ATOMS = frozenset({str, int, float, bool, bytes, type(None)})
_DATA = (Kind.ATOM, Kind.VALUE, Kind.CONTAINER, Kind.RECORD, Kind.ARRAY)


class InOrder(Exception):
    """The annotation does not hold for this call. The message says why, as in "it has store=True"."""


class UsesProvider(InOrder):
    """The request changes what the provider holds, or goes on from something there."""


class NoModelCall(Exception):
    """The call is of no interest, so that there is nothing to explain."""


class Rules:
    """The conditions under which some entries' annotations hold. A subclass adds what is special about its library."""

    unread: frozenset[str] = frozenset()  # attributes of the library's objects in which nothing can matter

    def __init__(self, function: Callable[..., Any], is_method: bool) -> None:
        self.function, self.is_method = function, is_method

    def check(self, arguments: tuple[Any, ...], keywords: dict[str, Any], is_whole: bool) -> None:
        """Raises unless the annotation holds. If the call is not `is_whole`, only its first arguments are given."""
        self.check_call(arguments, keywords)
        Inspection(self).run((*arguments, *keywords.values()))

    def may_be_for_model(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
        """A quick test that rules out most other calls."""
        return True

    def twin_of(self, receiver: Any) -> Any:
        """Returns the object that the scout may have used in place of `receiver` (see `twins`), or None."""

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        """Looks at the options of the call and at the library's settings."""

    def check_object(self, thing: Any, names: list[str]) -> bool:
        """Checks a library's object that the call reaches, and returns whether to look inside it.

        `names` are those of the object's class and of its bases.
        """
        return True

    def may_be_used(self, thing: Any) -> bool:
        """Whether code of the user's may hold and call this object, which is no data, and still only compute."""
        return False

    def finish(self, call: _engine.Call, arguments: tuple[Any, ...], result: Any) -> None:
        """Runs after the library's function has returned, as the last part of the attempt."""

    async def finish_async(self, call: _engine.Call, result: Any) -> None:
        """The same for an `async def`."""


def _functions_in(member: Any) -> list[Any]:
    if type(member) is property:
        return [member.fget, member.fset]
    return [member.__func__ if type(member) in (staticmethod, classmethod) else member]


class Inspection:
    """One walk through the objects of a call.

    A value is *held* if code of the user's can get at it directly, and so could do anything with it.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._pending: list[tuple[Any, bool]] = []
        self._seen: dict[tuple[int, bool], object] = {}
        self._idle: dict[str, list[Any]] = {}  # the user's methods that only their own code would call, by name
        self._mentioned: set[str] = set()  # the names in the user's code that may run

    def run(self, values: Iterable[Any]) -> None:
        self._add(values, False)
        while self._pending:
            value, is_held = self._pending.pop()
            if (id(value), is_held) not in self._seen:
                self._seen[id(value), is_held] = value
                self._visit(value, is_held)
            if len(self._seen) > _MOST_OBJECTS:
                raise InOrder("its arguments are too large to look through")

    def _add(self, values: Iterable[Any], is_held: bool) -> None:
        self._pending += [(each, is_held) for each in list(values) if type(each) not in _ATOMS]

    def _visit(self, value: Any, is_held: bool) -> None:
        kind = type(value)
        if kind is dict:
            self._add(value.values(), is_held)
        elif kind is list or kind is tuple:
            self._add(value, is_held)
        elif kind is FunctionType:
            self._function(value, is_held)
        elif kind is MethodType:
            self._add((value.__func__, value.__self__), is_held)
        elif kind is partial:
            self._add((value.func, value.args, value.keywords), is_held)
        elif kind is _engine.Annotated:
            if is_held or not value._entry:
                raise InOrder(f"it may call {value.name}")
        elif issubclass(kind, type):
            self._class(value, is_held)
        elif not issubclass(kind, ModuleType):
            self._object(value, is_held)
        elif is_held:
            raise InOrder(f"it may run code of yours that uses the module {full_name(value)}")

    def _function(self, function: FunctionType, is_held: bool) -> None:
        if is_users(function):
            self._users_function(function)
        elif is_held:
            self._check_library_code(function)
        self._add(function.__defaults__ or () if is_users(function) else (), True)
        for cell in function.__closure__ or ():
            try:
                self._add([cell.cell_contents], is_users(function))
            except ValueError:  # it is empty
                continue

    def _users_function(self, function: FunctionType) -> None:
        from atonce._catalog.users_code import reads_of

        if (reads := reads_of(function)) is None:
            raise InOrder(f"it may run your function {function.__qualname__}, which does more than compute")
        self._add(reads.values, True)
        self._mentioned |= reads.names
        for name in reads.names & self._idle.keys():
            self._add(self._idle.pop(name), True)

    def _check_library_code(self, code: Any) -> None:
        from atonce._catalog.users_code import only_computes

        if not (only_computes(code) or self._rules.may_be_used(code)):
            raise InOrder(f"it may run code of yours that uses {full_name(code)}")

    def _class(self, kind: type, is_held: bool) -> None:
        """Visits the methods that the library may call. The others wait in `_idle` until the user's code names them."""
        if not is_users(kind):
            if is_held and not is_model(kind):
                self._check_library_code(kind)
            return
        inherited = {name for base in ancestry(kind) if not is_users(base) for name in members(base)}
        is_data = _engine.kind_of_type(kind) in _DATA
        for base in filter(is_users, ancestry(kind)):
            for name, member in list(members(base).items()):
                functions = [each for each in _functions_in(member) if type(each) is FunctionType and is_users(each)]
                is_hook = not is_data or name in inherited or name.startswith("__") or name in self._mentioned
                if name in ("__init__", "__annotate_func__") and not is_model(kind):
                    continue
                if is_hook:
                    self._add(functions, True)
                elif functions:
                    self._idle.setdefault(name, []).extend(functions)
                if (
                    not is_data
                    and not name.startswith("_")
                    and not callable(member)
                    and member in _functions_in(member)
                ):
                    self._add([member], True)
        if is_model(kind):  # its validators and serializers, and the classes of its fields
            self._add([member_of(kind, "__pydantic_core_schema__")], False)

    def _object(self, value: Any, is_held: bool) -> None:
        kind, sort = type(value), kind_of(value)
        names = [class_name(base) for base in ancestry(kind)]
        if "unittest.mock.NonCallableMock" in names:
            raise InOrder("it holds a mock")
        if sort is Kind.ITERATOR and not names[0].startswith("tenacity."):  # a policy for retries can be iterated
            raise InOrder(f"it holds a {kind.__name__}, which changes as it is read")
        is_own = is_users(kind)
        if is_own:
            self._add([kind], False)
        elif is_held and sort not in _DATA and not self._rules.may_be_used(value):
            if sort is not Kind.CODE:
                raise InOrder(f"it may run code of yours that uses a {kind.__name__}")
            self._check_library_code(value)
        if sort in (Kind.TOOL, Kind.ARRAY, Kind.CODE) or (sort is Kind.VALUE and not is_own):
            return
        is_pythons_own = is_pythons(names[0].partition(".")[0])
        if not is_pythons_own and not self._rules.check_object(value, names):
            return
        inside = is_own or (is_held and sort in _DATA)
        if issubclass(kind, dict):
            self._add(dict.values(value), inside)
        for base in (list, tuple, set, frozenset, deque):
            if issubclass(kind, base):
                self._add(base.__iter__(value), inside)
        if sort is not Kind.LIBRARY or not is_pythons_own:
            attributes = attributes_of(value)
            self._add((attributes[name] for name in attributes.keys() - self._rules.unread), inside)


def option(holder: object, name: str) -> Any:
    """An item of a dict or an attribute of an object, as libraries take either for their options; or None."""
    return holder.get(name) if isinstance(holder, Mapping) else attributes_of(holder).get(name)
