"""What one code object does with the values that it can name.

It is a graph of uses. A `Use` stands for a value, such as a global or an attribute of a parameter, and says what the
code does with it. These are no dataclasses, because that module takes longer to import than a short program runs.
"""

from types import CodeType
from typing import Any, NamedTuple

from atonce._objects import CHANGING_METHODS

IS_FUNCTION = 0x01  # CO_OPTIMIZED, a flag that the bodies of modules and classes lack


class Use:
    tested = False  # its truth is asked for
    mentioned = False  # it only goes into a total that the code keeps up
    is_total = False  # it is that total
    forwarded = False  # it is unpacked into the arguments of a call
    changed = False  # an item is stored in it by a key that is not constant

    def __init__(
        self,
        root: "Use | None" = None,
        parent: "Use | None" = None,
        name: str = "",
        route: tuple[str, ...] = (),
        *,
        is_shared: bool = False,
        whole: bool = False,
        seen: bool = False,
    ) -> None:
        self.root = root  # the variable that this value is reached from; None for a variable itself
        self.parent = parent
        self.name = name  # of the attribute that it is
        self.key: object = ()  # of the item that it is, as that stood on the value stack
        self.route = route  # a global's name and the attributes after it, if the value is reached so
        self.is_shared = is_shared  # it is a global or a free variable, which outlives the call
        self.whole = whole  # it goes where the analysis does not follow, so all of it may be read
        self.seen = seen  # it is compared with None

        self.stores: set[Any] = set()  # the attributes and the constant keys that are stored
        self.attributes: dict[str, Use] = {}
        self.supers: dict[str, Use] = {}  # attributes that are reached through `super()`
        self.lookups: list[Lookup] = []
        self.size: Use | None = None
        self.aliases: list[Use] = []  # the variables that it is assigned to
        self.calls: list[CallSite] = []
        # The position is None if only a value computed from it is passed.
        self.passed: list[tuple[CallSite, int | str | None]] = []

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


class Lookup:
    """A look into a value by a key, which is a constant or is known only when the instruction runs."""

    def __init__(self, kind: str, key: Constant | None, result: Use, usage: "Usage", offset: int) -> None:
        self.kind = kind  # "item", "get", "contains" or "attribute"
        self.key = key
        self.result = result
        self.usage = usage
        self.offset = offset


class CallSite:
    def __init__(self, callee: Use | None, is_dropped: bool = False, is_redirected: bool = False) -> None:
        self.callee = callee
        self.is_dropped = is_dropped  # nothing is done with its result
        self.is_redirected = is_redirected  # if it prints, the code may get the text back
        self.first: Constant | None = None  # its first argument, if that is a constant
        self.get: Lookup | None = None  # what it means if the callee is a dict's `get` or `setdefault`


class Import(NamedTuple):
    name: str
    level: int
    names: tuple[str, ...]  # those after `from ... import`


class Usage:
    def __init__(self, names: frozenset[str], is_setup: bool) -> None:
        self.names = names  # of the globals and attributes that it mentions
        self.is_setup = is_setup  # it makes an object, so what it stores there is no change
        self.globals: dict[str, Use] = {}
        self.variables: dict[str, Use] = {}  # parameters, locals and free variables
        self.imports: dict[Import, Use] = {}
        self.namespace = Use()  # what `globals()` returns
        self.stored_globals: set[str] = set()
        self.stored_cells: set[str] = set()
        self.changes_objects = False  # it stores an attribute or an item
        self.stored_attributes: set[str] = set()
        self.inner: list[CodeType] = []

        # For each look-up whose key is not constant, by its offset: where its operands lie on the value stack.
        self.slots: dict[int, tuple[int, int]] = {}

        # What earlier runs of this code have shown. The modules of `reads` keep these.
        self.sheets: dict[Any, Any] = {}
        self.outside: dict[Any, Any] = {}
        self.is_cached = False
        self.runs = 0

    @property
    def may_change(self) -> bool:
        """Whether it may change an object that it is given."""
        return self.changes_objects or not self.names.isdisjoint(CHANGING_METHODS)

    @property
    def may_keep(self) -> bool:
        """Whether it may keep what it has read for later calls."""
        return self.is_cached or bool(self.stored_globals or self.stored_cells) or self.may_change
