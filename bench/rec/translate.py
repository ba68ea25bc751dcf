"""A REC specification in the languages of the peers. Every name is replaced by a number, so none needs escaping."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

NAME = re.compile(r"""[\w'"]+""")
HEADINGS = {"SORTS", "CONS", "OPNS", "VARS", "RULES", "EVAL", "END-SPEC"}


def lines_of(path: Path) -> Iterator[tuple[str, str]]:
    """Each line with its heading, those of imported files first."""
    heading = ""
    for line in filter(None, (text.partition("#")[0].strip() for text in path.read_text().splitlines())):
        if line.startswith("REC-SPEC"):
            for imported in line.partition(":")[2].split():
                yield from lines_of(path.with_name(f"{imported.lower()}.rec"))
        elif line in HEADINGS:
            heading = line
        else:
            yield heading, line.replace(";", ",")


class Specification:
    """Sorts become `S1`, constructors `C2`, operations `f3` and variables `x4_S1`."""

    def __init__(self, path: Path) -> None:
        self.sorts: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.signatures: dict[str, list[str]] = {}  # the arguments' sorts, then the result's
        self.rules: list[tuple[str, str, list[str]]] = []
        self.terms: list[str] = []
        for heading, line in lines_of(path):
            self._read(heading, line)

    def _read(self, heading: str, line: str) -> None:
        if heading == "SORTS":
            for sort in line.split():
                self.sorts.setdefault(sort, f"S{len(self.sorts)}")
        elif heading in ("CONS", "OPNS", "VARS"):
            declared, _, signature = line.partition(":")
            sorts = [self.sorts[sort] for sort in NAME.findall(signature)]
            for name in declared.split():
                number = len(self.names)
                if heading == "VARS":
                    self.names[name] = f"x{number}_{sorts[-1]}"
                else:
                    self.names[name] = f"{'C' if heading == 'CONS' else 'f'}{number}"
                    self.signatures[self.names[name]] = sorts
        else:
            parts = [NAME.sub(lambda name: self.names[name[0]], part) for part in re.split(r"->|\s(?:and-)?if\s", line)]
            if heading == "EVAL":
                self.terms += parts
            else:
                self.rules.append((parts[0], parts[1], parts[2:]))

    def as_maude(self) -> str:
        """A functional module, and a reduction for each term."""
        text = ["fmod SPEC is", f"sorts {' '.join(self.sorts.values())} ."]
        text += [f"op {name} : {' '.join(sorts[:-1])} -> {sorts[-1]} ." for name, sorts in self.signatures.items()]
        for left, right, conditions in self.rules:
            tests = " /\\ ".join(test.replace("=", " = ").replace("<>", " =/= ") for test in conditions)
            text.append((f"ceq {left} = {right} if {tests} ." if tests else f"eq {left} = {right} .").replace("_", ":"))
        text += ["endfm", "set show command off .", *(f"reduce {term} ." for term in self.terms), "quit\n"]
        return "\n".join(text)

    def as_haskell(self) -> str:
        """A program that prints each term's normal form as atonce does."""
        text = [line for sort in self.sorts.values() for line in self._haskell_type(sort)]
        equations = defaultdict(list)
        for left, right, conditions in self.rules:
            guard = ", ".join(_curried(test).replace("=", "==").replace("<>", "/=") for test in conditions)
            equations[NAME.findall(left)[0]].append((_curried(left), f"| {guard or 'True'} = {_curried(right)}"))
        for name, sorts in self.signatures.items():
            if name.startswith("f"):
                clauses = equations[name] or [(name, "= undefined")]
                if len(sorts) == 1:  # a constant has one equation, with all the guards
                    clauses = [(name, " ".join(body for _, body in clauses))]
                text += [f"{name} :: {' -> '.join(sorts)}", *(f"{left} {body}" for left, body in clauses)]
        return "\n".join([*text, "main = do", *(f"  print ({_curried(term)})" for term in self.terms), ""])

    def _haskell_type(self, sort: str) -> Iterator[str]:
        own = {name: sorts[:-1] for name, sorts in self.signatures.items() if name[0] == "C" and sorts[-1] == sort}
        yield f"data {sort} = {' | '.join(' '.join([name, *fields]) for name, fields in own.items())} deriving Eq"
        yield f"instance Show {sort} where"
        for written, name in self.names.items():
            if name in own:
                fields = [f"a{i}" for i in range(len(own[name]))]
                inside = " . (',' :) . ".join(f"shows {field}" for field in fields)
                label = 'showString "' + written.replace('"', '\\"') + '"'
                yield f"  showsPrec _ ({name} {' '.join(fields)}) = {label}" + (
                    f" . showParen True ({inside})" if fields else ""
                )


def _curried(term: str) -> str:
    return term.replace("(", " (").replace(",", ") (")
