"""How `atonce rules` writes values, and the automata that it finds."""

import re

import pytest

from support.paths import EXAMPLES, ROOT

MATCHERS = ROOT / "tests/cli/programs/matchers.hs"
SHARING = EXAMPLES / "sharing"
TAPE = (SHARING / "automata/doubling.txt").read_text() + "0" * 10 + "\n"


@pytest.fixture
def listing(atonce):
    return lambda expression, *words: atonce("rules", MATCHERS, "-e", expression, *words).stdout


@pytest.mark.parametrize(
    "words",
    [["-s", "partial", "--share", "sim:1,2,3,4"], ["-s", "ultimate", "--untyped"], []],
    ids=["partial", "untyped", "auto"],
)
def test_the_machine_is_named_once(atonce, words):
    printed = atonce("rules", SHARING / "pda.hs", *words, "--function", "sim", stdin=TAPE).stdout
    assert printed.count("Machine") == 1
    assert "machine1 = Machine (listArray (0, 5) [[Row (Only '>') Any 4 0 Keep," in printed
    assert '(listArray (0, 11) "<0000000000>")' in printed
    assert re.search(r"  sim machine1 \d \d+ .* = .*sim machine1 ", printed)


def test_a_large_part_of_many_constants_is_named(listing):
    printed = listing("walk (Setting (listArray (1, 50) [1 ..]) 50)", "-s", "memo", "--function", "walk")
    assert printed.count("listArray") == 1
    assert "walk (Setting array1 3) = 6\n" in printed


def test_a_python_constant_is_named_once(atonce):
    words = ["-s", "partial", "--share", "simulate:1,2,3,4,5", "--", "doubling", "3"]
    printed = atonce("rules", SHARING / "pda.py", *words).stdout
    assert printed.count("('up 2', '?', 'R', 'up 2', -1, ''))") == printed.count("\nvalue1 = (") == 1


@pytest.mark.parametrize(
    ("expression", "share", "rule"),
    [
        ('move (Point 1 "p") 2', "move", "move (Point {across = 1, label = x}) 2 = Point {across = 3, label = x}"),
        ('put (Map.singleton "a" 1) 2', "put:1", '(fromList [("a", x)]) value = fromList [("a", x), ("b", value)]'),
        ("subsets 'a' (Set.fromList [0, 1])", "subsets", "subsets 'a' (fromList [0, 1]) = fromList [0, 1]"),
        ("push (Seq.fromList [1, 2]) 3", "push:1", "items <> fromList [item]"),
        ('at 1 (listArray (0, 2) "abc")', "at:1", "letters = letters ! (i + 1)"),
    ],
)
def test_values_are_written_as_in_the_source(listing, expression, share, rule):
    assert rule in listing(expression, "-s", "partial", "--share", share)


def test_dictionaries_are_left_out(listing):
    printed = listing("nest 3 'x'", "-s", "memo")
    assert "nest 0 (((" in printed or "nest 0 value1" in printed
    assert "Show" not in printed


def transitions(printed):
    return [" ".join(line.split()) for line in printed.splitlines() if re.match(r"  \S.*   ", line)]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('foldl (step "ab") 0 "baaba"', ["0 'a' -> 1 'b' -> 0", "1 'a' -> 1 'b' -> 2", "2 'a' -> 1"]),
        (
            'evenly "bcabaa"',
            ["oddly 'a' -> evenly 'b' -> oddly end gives False", "evenly 'a' -> oddly 'b', 'c' -> evenly"],
        ),
        (r'run "\"a\"\"" 0', ["0 '\"' -> 1", "1 '\"' gives True 'a' -> 0", "2 always gives True"]),
        ("mapAccumL carry 0 [1, 2, 1, 0]", ["0 1 / 1 -> 0 2 / 0 -> 1", "1 0 / 1 -> 0 1 / 0 -> 1"]),
        (
            'foldr subsets (Set.singleton 0) "aba"',
            [
                "fromList [0] 'a' -> fromList [0, 1]",
                "fromList [0, 1] 'b' -> fromList [0, 2]",
                "fromList [0, 2] 'a' -> fromList [0, 1]",
            ],
        ),
        ("choose 6 3", []),
    ],
)
def test_a_matcher_in_any_style_is_an_automaton(listing, expression, expected):
    assert transitions(listing(expression, "--as", "automaton")) == expected


def test_each_pattern_has_its_own_automaton(listing):
    printed = listing('(loop "aab" 0 "abaaab", loop "ba" 0 "abba")', "--as", "automaton", "--function", "loop")
    assert re.findall(r"^(loop .*):", printed, re.MULTILINE) == ['loop "aab" state letters', 'loop "ba" state letters']
    assert "2 'a' -> 2 'b' gives True" in transitions(printed)


def test_the_table_points_to_an_automaton(listing):
    assert "--as automaton" in listing('evenly "aba"', "-s", "ultimate")
    assert "--as automaton" not in listing("choose 6 3", "-s", "ultimate")


def test_a_picture_has_standard_output_to_itself_and_escapes_its_labels(atonce):
    done = atonce("rules", MATCHERS, "-e", r'run "\"\\\"\"" 0', "--as", "dot")
    assert (done.stderr, done.stdout[:9]) == ("True\n", "digraph {")
    assert """s0_0 -> s0_1 [label="'\\"'"];""" in done.stdout
    assert r"""s0_1 -> s0_0 [label="'\\\\'"];""" in done.stdout


def test_a_python_matcher_is_an_automaton(atonce):
    text, picture = (
        atonce("rules", SHARING / "kmp.py", "--share", "advance", "--as", form, "--", "abc", stdin="ababc").stdout
        for form in ("automaton", "dot")
    )
    assert transitions(text) == ["0 'a' -> 1", "1 'b' -> 2", "2 'a' -> 1 'c' -> 3"]
    assert (picture[:9], picture.count("->")) == ("digraph {", 4)


def test_what_cannot_be_drawn_is_explained(atonce, listing):
    assert "No function's rules lead" in listing("1", "--as", "automaton")
    assert "over 2000 rules" in listing("choose 100 50", "--as", "automaton", "-s", "memo")
    assert "specialize" in atonce("rules", EXAMPLES / "logic/matcher.pl", "--as", "dot", status=2).stderr
