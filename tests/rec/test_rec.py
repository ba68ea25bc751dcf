"""REC specifications in both spellings: their normal forms, their errors, and their sizes."""

from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
STRATEGIES = ["name", "lazy", "fully-lazy", "memo", "ultimate", "auto"]


def spec(opns="", rules="", terms="", cons="", header="REC-SPEC Test"):
    """With one line for each part: `cons` is on line 7, `opns` on 9, `rules` on 13 and `terms` on 15."""
    return (
        f"{header}\nSORTS\n Nat Bit\nCONS\n z : -> Nat\n s : Nat -> Nat\n {cons}\nOPNS\n {opns}\n"
        f"VARS\n M N : Nat\nRULES\n {rules}\nEVAL\n {terms}\nEND-SPEC\n"
    )


def nested(name, depth, inside):
    return f"{name}(" * depth + inside + ")" * depth


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("program", sorted(PROGRAMS.glob("*.rec")), ids=lambda path: path.stem)
def test_prints_each_normal_form(atonce, program, strategy):
    assert atonce("run", program, "-s", strategy).stdout == program.with_suffix(".out").read_text()


def test_an_expression_replaces_the_terms(atonce):
    assert atonce("run", PROGRAMS / "euclid.rec", "-e", "add(two, z)").stdout == "s(s(z))\n"


F = "f : Nat -> Nat"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (spec(terms="META"), "15:2: a META block is not supported"),
        (spec("double : Nat -> Nat", terms="duble(z)"), "15:2: 'duble' is not declared; did you mean 'double'?"),
        (spec("f : Natt -> Nat"), "9:6: 'Natt' is not declared under SORTS; did you mean 'Nat'?"),
        (spec("z : -> Nat"), "9:2: 'z' is already declared"),
        (spec(cons="N : -> Nat"), "11:4: 'N' is already declared"),
        (spec("f Nat -> Nat"), "9:4: expected ':'"),
        (spec(terms="s(z, z)"), "15:2: 's' takes 1 argument, but has 2"),
        (spec(cons="on : -> Bit", terms="s(on)"), "15:4: 'on' has sort Bit, but argument 1 of 's' has sort Nat"),
        (spec(F, "f(N) -> on", cons="on : -> Bit"), "13:10: 'on' has sort Bit, but the left-hand side has sort Nat"),
        (spec("f : Nat Nat -> Nat", "f(N, N) -> z"), "13:7: 'N' stands twice"),
        (spec(F, "f(N) -> M"), "13:10: 'M' is a variable that no left-hand side binds"),
        (spec(F, "f(f(N)) -> N"), "13:4: 'f' is not a constructor"),
        (spec(F, "s(N) -> N"), "13:2: a rule defines an operation under OPNS, but 's' is a constructor"),
        (spec(F, "f(N) -> N if N"), "14:1: expected '=' or '<>'"),
        (spec(terms="s(z"), "15:2: the bracket after 's' is not closed"),
        (spec(terms="z z"), "15:4: expected the end of the line"),
        (spec(terms="z + z"), "15:4: this character (U+002B) has no meaning"),
        (spec(header="REC-SPEC Test : Missing"), "1:17: there is no file"),
        (spec().replace("END-SPEC", ""), "expected END-SPEC"),
        ("", "1:1: the specification is empty"),
        ("main = print 1", "1:1: expected REC-SPEC"),
        (spec(F, f"f({nested('s', 50_000, 'N')}) -> z"), "may nest at most 1000 deep"),
        (spec("f : Nat Nat Nat -> Nat", f"f({','.join([nested('s', 900, 'z')] * 3)}) -> z"), "2500 constructors"),
        (spec(F, "f(N) -> z if N = z" + " and-if N = z" * 200), "at most 200 conditions"),
        (spec("f : " + "Nat " * 251 + "-> Nat"), "9:2: an operation may have at most 250 arguments"),
    ],
    ids=lambda value: value[:40] if "\n" not in value else "",
)
def test_an_error_says_where_and_why(atonce, write, text, message):
    assert message in atonce("run", write("bad.rec", text), status=2).stderr


def test_a_term_that_no_rule_matches_fails(atonce, write):
    done = atonce("run", write("partial.rec", spec(F, "f(z) -> z", "f(s(z))")), status=1)
    assert "partial.rec:13:2: no rule of 'f' matches" in done.stderr


def test_files_may_import_each_other_in_any_case_of_letters(atonce, write):
    write("a b/ÜBUNG.REC", "REC-SPEC Übung : Main\nOPNS\n one : -> Nat\nRULES\n one -> s(z)\nEND-SPEC")
    path = write("a b/main.rec", spec(header="REC-SPEC Main : Übung", terms="one"))
    assert atonce("run", path).stdout == "s(z)\n"


def test_a_variable_hides_another_files_constant(atonce, write):
    naturals = f'REC-SPEC Compass\n#include "{PROGRAMS / "naturals.rec"}"'
    path = write("compass.rec", f"{naturals}\nCONS\n N : -> Truth\nEVAL\n add(two, two)\n N\nEND-SPEC")
    assert atonce("run", path).stdout == "s(s(s(s(z))))\nN\n"
    assert atonce("run", path, "-e", "N").stdout == "N\n"


CLEAN = spec("größe : Nat -> Nat # 大きさ", "größe(N) -> s(N)", "größe(z)")


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN.replace(" ", "\t"), CLEAN.rstrip()],
    ids=["bom", "crlf", "tabs", "no-newline"],
)
def test_any_way_of_saving_gives_the_same_result(atonce, write, saved):
    assert atonce("run", write("my spéc.REC", saved), env={"LC_ALL": "C"}).stdout == "s(z)\n"


def test_a_term_without_variables_may_be_of_any_depth(atonce, write):
    number = nested("s", 200_000, "z")
    path = write("deep.rec", spec(F, "f(N) -> N", f"{number}\n{nested('f', 20_000, 'z')}"))
    assert atonce("run", path).stdout == f"{number}\nz\n"


def test_ten_thousand_rules(atonce, write):
    cons = "\n".join(f"c{i} : -> Bit" for i in range(10_001))
    rules = "\n".join(f"next(c{i}) -> c{i + 1}" for i in range(10_000))
    path = write("many.rec", spec("next : Bit -> Bit", rules, "next(next(c9998))", cons))
    assert atonce("run", path).stdout == "c10000\n"
