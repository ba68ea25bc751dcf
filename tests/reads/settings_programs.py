"""Writes programs whose annotated function reads its settings by many routes.

A route is a way to keep one setting: the lines that define it, an expression that reads it, and a statement that
changes it. In those, N stands for a name of the route's own and V for the setting's value.
"""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Route:
    define: str
    read: str
    change: str = ""  # empty if it can only be edited between runs
    module: str = ""  # the text of a module called N
    file: str = ""  # the text of a file called N.txt
    variable: bool = False  # it is the environment variable N


ROUTES = {
    "global": Route("N = V", "N", "N = V"),
    "item": Route("N = {'model': V, 'other': 0}", "N['model']", "N['model'] = V"),
    "item by argument": Route("N = {'p': V, 'q': V, 'r': V}", "N[prompt[0]]", "N.update(p=V, q=V, r=V)"),
    "get": Route("N = {'model': V}", "N.get('model', '')", "N['model'] = V"),
    "get by variable": Route("N = {'model': V}\nN_key = 'model'", "N.get(N_key)", "N['model'] = V"),
    "absent key": Route("N = {V: 1}", "str([each for each in ('a', 'b', 'c') if each in N])", "N.clear(); N[V] = 1"),
    "nested": Route("N = {'llm': [{'model': V}]}", "N['llm'][-1]['model']", "N['llm'].append({'model': V})"),
    "appended": Route("N = []\nN.append(V)", "' '.join(N)", "N.append(V)"),
    "length": Route("N = [0] * ord(V)", "str(len(N))", "N[:] = [0] * ord(V)"),
    "set": Route("N = {V}", "min(N)", "N.clear(); N.add(V)"),
    "dumped": Route("N = {'a': [V]}", "json.dumps(N)", "N['a'][0] = V"),
    "namespace": Route("N = argparse.Namespace(model=V, verbose=0)", "N.model", "N.model = V"),
    "dataclass": Route("@dataclasses.dataclass\nclass N_:\n    model: str\nN = N_(V)", "N.model", "N.model = V"),
    "shown dataclass": Route("@dataclasses.dataclass\nclass N_:\n    model: str\nN = N_(V)", "repr(N)", "N.model = V"),
    "slots": Route("class N_:\n    __slots__ = ('model',)\nN = N_()\nN.model = V", "N.model", "N.model = V"),
    "class attribute": Route("class N:\n    model = V", "N.model", "N.model = V"),
    "inherited": Route("class N_:\n    model = V\nclass N__(N_): pass\nN = N__()", "N.model", "N__.model = V"),
    "shadowed": Route("class N_:\n    model = V\nN = N_()", "N.model", "N.model = V"),
    "new instance": Route("class N:\n    model = V\n    def get(self): return self.model", "N().get()", "N.model = V"),
    "method": Route(
        "class N_:\n    def __init__(self): self.model, self.uses = V, 0\n"
        "    def get(self):\n        self.uses += 1\n        return self.model\nN = N_()",
        "N.get()",
        "N.model = V",
    ),
    "super": Route(
        "class N_:\n    def get(self): return self.model\n"
        "class N__(N_):\n    def get(self): return super().get()\nN = N__()\nN.model = V",
        "N.get()",
        "N.model = V",
    ),
    "property": Route(
        "class N_:\n    @property\n    def model(self): return self._model\nN = N_()\nN._model = V",
        "N.model",
        "N._model = V",
    ),
    "classmethod": Route(
        "class N:\n    model = V\n    @classmethod\n    def get(cls): return cls.model", "N.get()", "N.model = V"
    ),
    "__getattr__": Route(
        "class N_:\n    def __getattr__(self, name): return self.table[name]\nN = N_()\nN.table = {'model': V}",
        "N.model",
        "N.table['model'] = V",
    ),
    "__call__": Route("class N_:\n    def __call__(self): return self.m\nN = N_()\nN.m = V", "N()", "N.m = V"),
    "getattr": Route("N = types.SimpleNamespace(model=V)\nN_key = 'model'", "getattr(N, N_key)", "N.model = V"),
    "vars": Route("N = types.SimpleNamespace(model=V)", "vars(N)['model']", "N.model = V"),
    "globals()": Route("N = V", "globals()['N']", "N = V"),
    "eval": Route("N = V", "eval('N')", "N = V"),
    "sentinel": Route(
        "N_a, N_b, N_c = object(), object(), object()\nN = globals()['N_' + V]",
        "str((N is N_a, N is N_b))",
        "N = globals()['N_' + V]",
    ),
    "enum": Route("N_ = enum.Enum('N_', 'a b c')\nN = N_[V]", "N.name", "N = N_[V]"),
    "closure": Route(
        "def N_(model):\n    def set(new):\n        nonlocal model\n        model = new\n"
        "    return (lambda: model), set\nN, N_set = N_(V)",
        "N()",
        "N_set(V)",
    ),
    "default": Route("def N(model=V): return model", "N()", "N.__defaults__ = (V,)"),
    "function attribute": Route("def N(): return N.model\nN.model = V", "N()", "N.model = V"),
    "passed on": Route("N = {'model': V}\ndef N_(table): return table['model']", "N_(N)", "N['model'] = V"),
    "returned": Route("N = {'model': V}\ndef N_(): return N", "N_()['model']", "N['model'] = V"),
    "either": Route("N, N_ = {'m': V}, {'m': ''}", "(N if prompt else N_)['m']", "N['m'] = V"),
    "comprehension": Route("N = [V]", "''.join([N[i] for i in range(1)])", "N[0] = V"),
    "helper": Route("def N(): return V", "N()", "N = lambda: V"),
    "registry": Route("N = {'p': lambda: V}", "N['p']()", "N['p'] = lambda: V"),
    "partial": Route("N = functools.partial(str.format, '{}', V)", "N()", "N = functools.partial(str, V)"),
    "singledispatch": Route(
        "@functools.singledispatch\ndef N(x): return ''\n@N.register\ndef _(x: int): return N_model\nN_model = V",
        "N(1)",
        "N_model = V",
    ),
    "decorated": Route(
        "def N_(f):\n    @functools.wraps(f)\n    def g(*a): return f(*a) + V\n    return g\n@N_\ndef N(): return ''",
        "N()",
    ),
    "printed to a buffer": Route(
        "N = V\ndef N_():\n    print(N, file=(text := io.StringIO()))\n    return text.getvalue()", "N_()", "N = V"
    ),
    "callback": Route("N = V\ndef N_(match): return N", "re.sub('x', N_, 'x')", "N = V"),
    "kept by a library": Route(
        "N = V\ncodecs.register_error('N', lambda e: (N, e.end))", "'é'.encode('ascii', 'N').decode()", "N = V"
    ),
    "thread": Route("N = V\ndef N_(): return N", "in_thread(N_)", "N = V"),
    "template": Route("N = string.Template(V + ' $q')", "N.substitute(q=1)", "N.template = V"),
    "context variable": Route("N = contextvars.ContextVar('N')\nN.set(V)", "N.get()", "N.set(V)"),
    "module": Route("import N", "N.MODEL", "N.MODEL = V", module="MODEL = V"),
    "module's function": Route("import N", "N.get()", "N.MODEL = V", module="MODEL = V\ndef get(): return MODEL"),
    "imported inside": Route(
        "def N_():\n    from N import get\n    return get()", "N_()", module="def get(): return V"
    ),
    "import_module": Route("", "importlib.import_module('N').MODEL", module="MODEL = V"),
    "environment": Route("", "os.environ['N']", "os.environ['N'] = V", variable=True),
    "getenv": Route("", "os.getenv('N')", "os.environ['N'] = V", variable=True),
    "copied environment": Route("", "dict(os.environ)['N']", "os.environ['N'] = V", variable=True),
    "variable in a thread": Route(
        "def N_(): return os.getenv('N')", "in_thread(N_)", "os.environ['N'] = V", variable=True
    ),
    "file": Route("", "pathlib.Path('N.txt').read_text()", "pathlib.Path('N.txt').write_text(V)", file="V"),
    "file in a thread": Route(
        "N = pathlib.Path('N.txt')", "in_thread(lambda: N.read_text())", "N.write_text(V)", file="V"
    ),
    "file at the start": Route("N = pathlib.Path('N.txt').read_text()", "N", file="V"),
    "cached file": Route("@functools.cache\ndef N(): return pathlib.Path('N.txt').read_text()", "N()", file="V"),
    "warmed cache": Route("@functools.cache\ndef N(): return os.environ['N']\nN()", "N()", variable=True),
    "lazy file": Route(
        "N = None\ndef N_():\n    global N\n    if N is None:\n"
        "        N = pathlib.Path('N.txt').read_text()\n    return N",
        "N_()",
        "N = V",
        file="V",
    ),
    "lazy table": Route(
        "N = {}\ndef N_():\n    if not N:\n        N.update(model=os.environ['N'])\n    return N['model']",
        "N_()",
        "N['model'] = V",
        variable=True,
    ),
    "cached property": Route(
        "class N_:\n    @functools.cached_property\n"
        "    def text(self): return pathlib.Path('N.txt').read_text()\nN = N_()",
        "N.text",
        "N.text = V",
        file="V",
    ),
}

# Edits that change no answer.
UNRELATED = [
    "# a comment\n\n",
    "def unrelated(): return 1\n",
    "UNUSED = {'model': 'z'}\n",
    "class Unused:\n    model = 'z'\n",
    "total = 17\n",
    "log = ['earlier']\n",
]

HEAD = """\
import argparse, codecs, concurrent.futures, contextvars, dataclasses, enum, functools, importlib, io, json, os
import pathlib, re, signal, string, types
import atonce
total, log = 0, []
signal.signal(signal.SIGUSR1, lambda *_: exec(hidden, globals()))  # where the scout does not look
def in_thread(work):
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()
"""


def spelt(text, name, value):
    return re.sub(r"\bV\b", repr(value), re.sub(r"\bN(?=\b|_)", name, text))


@dataclass
class Program:
    routes: list[str]
    annotation: str
    values: dict[str, str] = field(default_factory=dict)  # by route; "a" for the others
    # The routes whose settings the program itself changes, each before another batch of calls, and for each whether it
    # does so where the scout cannot see it.
    changes: dict[str, bool] = field(default_factory=dict)
    extra: str = ""

    def _each(self):
        return [(ROUTES[each], f"s{index}", self.values.get(each, "a")) for index, each in enumerate(self.routes)]

    def source(self):
        lines = [HEAD + self.extra, *(spelt(route.define, name, value) for route, name, value in self._each())]
        reads = ", ".join(spelt(route.read, name, value) for route, name, value in self._each())
        lines += [f"@atonce.{self.annotation}", "def ask(prompt):", "    global total", "    total += 1"]
        lines += ["    log.append(prompt)", f"    return prompt, {reads}", "print([ask(each) for each in 'pqr'])"]
        for changed, is_hidden in self.changes.items():
            change = spelt(ROUTES[changed].change, f"s{self.routes.index(changed)}", "c")
            hidden = f"hidden = {change!r}\nsignal.raise_signal(signal.SIGUSR1)"
            lines += [hidden if is_hidden else change, "print([ask(each) for each in 'pqr'])"]
        return "\n".join(lines) + "\n"

    def save(self, folder):
        """Writes the program with its modules and files, and returns its environment variables."""
        (folder / "program.py").write_text(self.source())
        for route, name, value in self._each():
            if route.module:
                (folder / f"{name}.py").write_text(spelt(route.module, name, value))
            if route.file:
                (folder / f"{name}.txt").write_text(value)
        return {name: value for route, name, value in self._each() if route.variable}
