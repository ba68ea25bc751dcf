"""What one code object does with the values that it can name.

It is a graph of uses. A `Use` stands for a value, such as a global or an attribute of a parameter, and says what the
code does with it.
"""

from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple

from atonce._objects import CHANGING_METHODS

IS_FUNCTION = 0x01  # CO_OPTIMIZED, a flag that the bodies of modules and classes lack


@dataclass(eq=False, slots=True)
class Use:
    root: "Use | None" = None  # the variable that this value is reached from; None for a variable itself
    parent: "Use | None" = None
    name: str = ""  # of the attribute that it is
    key: object = ()  # of the item that it is, as that stood on the value stack
    route: tuple[str, ...] = ()  # a global's name and the attributes after it, if the value is reached so
    is_shared: bool = False  # it is a global or a free variable, which outlives the call

    whole: bool = False  # it goes where the analysis does not follow, so all of it may be read
    tested: bool = False  # its truth is asked for
    seen: bool = False  # it is compared with None
    mentioned: bool = False  # it only goes into a total that the code keeps up
    is_total: bool = False  # it is that total
    forwarded: bool = False  # it is unpacked into the arguments of a call
    changed: bool = False  # an item is stored in it by a key that is not constant
    stores: set[Any] = field(default_factory=set)  # the attributes and the constant keys that are stored

    attributes: dict[str, "Use"] = field(default_factory=dict)
    supers: dict[str, "Use"] = field(default_factory=dict)  # attributes that are reached through `super()`
    lookups: list["Lookup"] = field(default_factory=list)
    size: "Use | None" = None
    aliases: list["Use"] = field(default_factory=list)  # the variables that it is assigned to
    calls: list["Call"] = field(default_factory=list)
    passed: list[tuple["Call", int | str | None]] = field(default_factory=list)  # None: a value computed from it is

    def child(self, name: str = "") -> "Use":
        return Use(self.root or self, self, name, (*self.route, name) if self.route and name else ())

    def attribute(self, name: str) -> "Use":
        if name not in self.attributes:
            self.attributes[name] = self.child(name)
        return self.attributes[name]

    @property
    def is_read(self) -> bool:
        """False if the value is dropped, or only updated."""
        leads_on = self.attributes or self.supers or self.lookups or self.size or self.aliases or self.calls
        return bool(self.whole or self.tested or self.seen or self.forwarded or self.passed or leads_on)


class Constant(NamedTuple):
    value: Any


@dataclass(eq=False, slots=True)
class Lookup:
    """A look into a value by a key, which is a constant or is known only when the instruction runs."""

    kind: str  # "item", "get", "contains" or "attribute"
    key: Constant | None
    result: Use
    usage: "Usage"
    offset: int


@dataclass(eq=False, slots=True)
class Call:
    callee: Use | None
    is_dropped: bool = False  # nothing is done with its result
    is_redirected: bool = False  # if it prints, the code may get the text back
    first: Constant | None = None  # its first argument, if that is a constant
    get: Lookup | None = None  # what it means if the callee is a dict's `get` or `setdefault`


class Import(NamedTuple):
    name: str
    level: int
    names: tuple[str, ...]  # those after `from ... import`


@dataclass(eq=False)
class Usage:
    names: frozenset[str]  # of the globals and attributes that it mentions
    is_setup: bool  # it makes an object, so what it stores there is no change
    globals: dict[str, Use] = field(default_factory=dict)
    variables: dict[str, Use] = field(default_factory=dict)  # parameters, locals and free variables
    imports: dict[Import, Use] = field(default_factory=dict)
    namespace: Use = field(default_factory=Use)  # what `globals()` returns
    stored_globals: set[str] = field(default_factory=set)
    stored_cells: set[str] = field(default_factory=set)
    changes_objects: bool = False  # it stores an attribute or an item
    stored_attributes: set[str] = field(default_factory=set)
    inner: list[CodeType] = field(default_factory=list)

    # For each look-up whose key is not constant, by its offset: where its operands lie on the value stack.
    slots: dict[int, tuple[int, int]] = field(default_factory=dict)

    # What earlier runs of this code have shown. The other modules of this package keep these.
    sheets: dict[Any, Any] = field(default_factory=dict)
    outside: dict[Any, Any] = field(default_factory=dict)
    is_cached: bool = False
    runs: int = 0

    @property
    def may_change(self) -> bool:
        """Whether it may change an object that it is given."""
        return self.changes_objects or not self.names.isdisjoint(CHANGING_METHODS)

    @property
    def may_keep(self) -> bool:
        """Whether it may keep what it has read for later calls."""
        return self.is_cached or bool(self.stored_globals or self.stored_cells) or self.may_change
