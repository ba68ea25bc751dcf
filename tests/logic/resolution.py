"""Plain depth-first resolution, as the oracle for Prolog programs.

A term is an integer, a string, or a tuple of a name and its arguments. A string that starts with a capital letter is a
variable, and any other is an atom. A clause is a pair of a head and a body.
"""

import operator
from itertools import count

COMPARISONS = {"<": operator.lt, "=<": operator.le, "=:=": operator.eq}


class Undecided(Exception):
    """The search is long, or makes a term that is large or cyclic."""


class Thrown(Exception):
    pass


def is_variable(term):
    return isinstance(term, str) and term[0].isupper()


def parts(term):
    return term if isinstance(term, tuple) else (term,)


def variables(term):
    if isinstance(term, tuple):
        return list(dict.fromkeys(name for part in term[1:] for name in variables(part)))
    return [term] if is_variable(term) else []


def replace(term, values):
    if isinstance(term, tuple):
        return (term[0], *(replace(part, values) for part in term[1:]))
    return values.get(term, term)


def text(term):
    """Returns the term without operators, as any Prolog reads it."""
    if not isinstance(term, tuple):
        return str(term)
    name = term[0] if term[0].isidentifier() else "'" + term[0].replace("\\", "\\\\") + "'"
    return f"{name}({','.join(map(text, term[1:]))})"


class Search:
    def __init__(self, clauses, steps=150):
        self.clauses, self.steps = clauses, steps
        self.numbers = count()
        self.output = ""

    def step(self, cost):
        self.steps -= cost
        if self.steps < 0:
            raise Undecided

    def value(self, term, bindings, depth=0):
        self.step(0.01 if depth < 30 else self.steps + 1)
        while term in bindings:
            term = bindings[term]
        if isinstance(term, tuple):
            return (term[0], *(self.value(part, bindings, depth + 1) for part in term[1:]))
        return term

    def renaming(self, term):
        return {name: f"V{next(self.numbers)}" for name in variables(term)}

    def unify(self, left, right, bindings):
        """Returns the new bindings, or None."""
        left, right = self.value(left, bindings), self.value(right, bindings)
        if left == right:
            return bindings
        if is_variable(right):
            left, right = right, left
        if is_variable(left):
            if left in variables(right):
                raise Undecided
            return {**bindings, left: right}
        if not (
            isinstance(left, tuple) and isinstance(right, tuple) and (left[0], len(left)) == (right[0], len(right))
        ):
            return None
        for one, other in zip(left[1:], right[1:], strict=True):
            if (bindings := self.unify(one, other, bindings)) is None:
                break
        return bindings

    def number(self, term):
        match term:
            case int():
                return term
            case ("-", left, right):
                return self.number(left) - self.number(right)
        raise Thrown(("error", "arithmetic", "context"))

    def first(self, goal, bindings):
        return next(self.solve(goal, bindings, []), None)

    def determine(self, goal, bindings):
        """Does a built-in that has at most one answer. Returns its bindings, None, or NotImplemented."""
        match self.value(goal, bindings):
            case "true":
                holds = True
            case "fail":
                holds = False
            case ("=", left, right):
                return self.unify(left, right, bindings)
            case ("is", left, right):
                return self.unify(left, self.number(right), bindings)
            case ("\\=", left, right):
                holds = self.unify(left, right, bindings) is None
            case ("==" | "\\==" as name, left, right):
                holds = (left == right) == (name == "==")
            case (name, left, right) if name in COMPARISONS:
                holds = COMPARISONS[name](self.number(left), self.number(right))
            case ("var" | "nonvar" as name, term):
                holds = is_variable(term) == (name == "var")
            case ("integer", term):
                holds = isinstance(term, int)
            case ("\\+", inner):
                holds = self.first(inner, bindings) is None
            case ("once", inner):
                return self.first(inner, bindings)
            case ("forall", cases, test):
                holds = all(self.first(test, each) is not None for each in self.solve(cases, bindings, []))
            case ("findall", template, inner, result):
                found = "[]"
                for term in reversed([self.value(template, each) for each in self.solve(inner, bindings, [])]):
                    found = ("[|]", replace(term, self.renaming(term)), found)
                return self.unify(result, found, bindings)
            case ("write", atom):
                self.output += atom
                holds = True
            case ("throw", ball):
                raise Thrown(ball)
            case _:
                return NotImplemented
        return bindings if holds else None

    def solve(self, goal, bindings, cuts):
        """Yields the bindings of each answer. A cut is noted in `cuts` when the search comes back to it."""
        self.step(1)
        match goal:
            case "!":
                yield bindings
                cuts.append(goal)
            case (",", left, right):
                for each in self.solve(left, bindings, cuts):
                    yield from self.solve(right, each, cuts)
                    if cuts:
                        return
            case (";", ("->", condition, then), otherwise):
                found = self.first(condition, bindings)
                yield from self.solve(otherwise, bindings, cuts) if found is None else self.solve(then, found, cuts)
            case (";", left, right):
                yield from self.solve(left, bindings, cuts)
                if not cuts:
                    yield from self.solve(right, bindings, cuts)
            case ("call", inner, *more):
                yield from self.solve((*parts(inner), *more) if more else inner, bindings, [])
            case ("catch", inner, ball, recovery):
                try:
                    yield from self.solve(inner, bindings, [])
                except Thrown as thrown:
                    if thrown.args[0] != ball:
                        raise
                    yield from self.solve(recovery, bindings, [])
            case _:
                found = self.determine(goal, bindings)
                if found is NotImplemented:
                    yield from self.call(goal, bindings)
                elif found is not None:
                    yield found

    def call(self, goal, bindings):
        cuts = []
        for head, body in self.clauses:
            if head[0] == goal[0] and not cuts:
                names = self.renaming((":-", head, body))
                if (found := self.unify(goal, replace(head, names), bindings)) is not None:
                    yield from self.solve(replace(body, names), found, cuts)


# show(Goal, Term) prints what `transcript` returns.
SHOW = """
show(Goal, Term) :-
    catch(( Goal, label(Term, 0, _), write(Term), nl, fail ; true ), Ball, show_ball(Ball)), write(end), nl.
show_ball(Ball) :- ( Ball = error(_, _) -> write(error) ; write(Ball) ).
label(T, N, M) :- var(T), !, T = v(N), M is N + 1.
label(T, N, M) :- T =.. [_|Parts], label_all(Parts, N, M).
label_all([], N, N).
label_all([T|Ts], N, M) :- label(T, N, K), label_all(Ts, K, M).
"""


def written(term):
    if not isinstance(term, tuple):
        return str(term)
    if term[0] != "[|]":
        return f"{term[0]}({','.join(map(written, term[1:]))})"
    elements = []
    while parts(term)[0] == "[|]":
        elements.append(written(term[1]))
        term = term[2]
    return "[" + ",".join(elements) + ("]" if term == "[]" else f"|{written(term)}]")


def transcript(clauses, goal, term):
    """Returns the goal's output, with a line for `term` at each answer; or None if the search is undecided."""
    search = Search(clauses)
    try:
        for bindings in search.solve(goal, {}, []):
            answer = search.value(term, bindings)
            search.output += written(replace(answer, {v: ("v", i) for i, v in enumerate(variables(answer))})) + "\n"
    except Thrown as thrown:
        search.output += parts(thrown.args[0])[0]
    except Undecided:
        return None
    return search.output + "end\n"
