"""Which attributes of an object are part of its value."""

import re
from enum import IntEnum
from types import ModuleType

from atonce._objects.classes import ancestry, class_name, is_dataclass, is_model, member_of, members
from atonce._objects.owners import is_users


class AttributeRole(IntEnum):
    """As `AttributeRole` in objects/kinds.h."""

    COUNTS = 0
    WATCHED = 1  # a change to it is a change, but it is no part of a digest
    IGNORED = 2


_SECRET_NAME = re.compile(
    r"(.*[-_])?(api[-_]?key|authorization|cookie|password|secret|(access|auth|api|private)[-_]?token|"
    r"(access|secret|subscription)[-_]key)",
    re.IGNORECASE,
)

# What Python and pydantic note in classes and modules. Each follows from the rest, or says where the source lies.
_BOOKKEEPING = frozenset(
    """__abstractmethods__ __annotations__ __annotations_cache__ __builtins__ __cached__ __dict__ __doc__ __file__
    __firstlineno__ __loader__ __path__ __signature__ __slotnames__ __spec__ __static_attributes__ __warningregistry__
    __weakref__ _abc_impl __pydantic_core_schema__ __pydantic_parent_namespace__ __pydantic_serializer__
    __pydantic_setattr_handlers__ __pydantic_validator__""".split()  # noqa: SIM905
)
_SCRATCH = re.compile(
    r"(.*_)?cached?(_.*)?|_*(hash|hashcode|hashvalue|memo|repr_running|statistics)_*|__forward_(code|evaluated|value)__"
)
# These hold addresses, or what C hides.
_DERIVED = {
    "pydantic._internal._decorators.Decorator": ("cls_ref",),
    "pydantic.type_adapter.TypeAdapter": ("core_schema", "serializer", "validator"),
    "tiktoken.core.Encoding": ("_core_bpe",),
}
# What a library notes about its calls, in these classes and their subclasses. No later request depends on it.
_NOTES = {
    "anthropic._base_client.BaseClient": ("_lazy_tracer",),
    "dspy.clients.base_lm.BaseLM": ("history", "_engine_store"),
    "dspy.primitives.module.Module": ("history",),
    "http.cookiejar.CookieJar": ("_cookies", "_now", "_policy"),  # readers.py gives the cookies that count
    "instructor.v2.core.hooks.Hooks": ("_handlers",),  # it gains an empty list for each kind of event
    "llama_index.core.callbacks.base.CallbackManager": ("_trace_map",),
    "pydantic_ai.agent.abstract.AbstractAgent": ("_name",),
    # The cookies of a provider's own client are those of a load balancer.
    **{
        f"{package}._base_client.{kind}HttpxClientWrapper": ("_cookies",)
        for package in ("anthropic", "openai")
        for kind in ("Sync", "Async")
    },
}
_CLIENT = re.compile(r".*Client|.*\.(Client)?Session")
# The attributes of a client that only say how its connections stand, or which release it is of.
_CONNECTION = re.compile(r"_(state|platform|transport|mounts|connector|loop|source_traceback|cookie_jar|version)")
_CLIENT_CREDENTIAL = re.compile(r".*(auth|api_?key|cookie|credential|password|secret|token(?!s)).*")


def is_bookkeeping(name: str) -> bool:
    return name in _BOOKKEEPING


def is_scratch(name: str) -> bool:
    """Whether a library keeps under this name only what it can work out again, or a tally."""
    return _SCRATCH.fullmatch(name) is not None


def is_secret(name: str) -> bool:
    return _SECRET_NAME.fullmatch(name) is not None


def _is_client(kind: type) -> bool:
    """Whether it sends requests, as a session or an SDK's client does."""
    return any(
        _CLIENT.fullmatch(class_name(base)) and members(base).keys() & {"request", "_request"}
        for base in ancestry(kind)
    )


def _is_derived(kind: type, name: str) -> bool:
    """Whether an attribute of a library's object is a cache, a tally, or made from its other attributes."""
    if "cached" in class_name(type(member_of(kind, name))).lower():
        return True
    if name in _DERIVED.get(class_name(kind), ()):
        return True
    if name.startswith("_"):
        return is_scratch(name)
    return name in ("cache", "statistics") and not (is_dataclass(kind) or is_model(kind))


def role_of(kind: type, name: str) -> AttributeRole:
    """The role of an attribute in the instances of `kind`."""
    if issubclass(kind, type | ModuleType):
        is_text_of_module = name == "__doc__" and issubclass(kind, ModuleType)
        return AttributeRole.IGNORED if is_bookkeeping(name) and not is_text_of_module else AttributeRole.COUNTS
    if any(name in _NOTES.get(class_name(base), ()) for base in ancestry(kind)):
        return AttributeRole.IGNORED
    if is_users(kind) or class_name(kind) in ("argparse.Namespace", "types.SimpleNamespace"):
        return AttributeRole.WATCHED if name == "api_key" else AttributeRole.COUNTS
    if _is_derived(kind, name):
        return AttributeRole.IGNORED
    if _is_client(kind) and _CONNECTION.fullmatch(name):
        return AttributeRole.IGNORED
    is_credential = name.endswith("api_key") or (_is_client(kind) and _CLIENT_CREDENTIAL.fullmatch(name))
    return AttributeRole.WATCHED if is_credential else AttributeRole.COUNTS
