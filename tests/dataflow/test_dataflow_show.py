"""The stages of compilation."""

import pytest

SOURCE = """\
mode = "a"

def greet(loud):
    global mode
    word = "foo"
    if loud:
        print(word)
    else:
        word = mode = "baz"
    return word

def guarded():
    with open("x"):
        pass
"""
LAMBDA_O = """\
def greet(S0, loud):
    S1, r2 := truth(S0, loud)
    def _then1():
        r4 := print
        S2, r5 := call(S1, r4, 'foo')
        return S2, 'foo'
    def _else1():
        S3, r7 := store mode(S1, 'baz')
        return S3, 'baz'
    S4, word_8 := ite(r2, _then1, _else1)
    r9 := word_8
    return S4, r9
"""


@pytest.fixture
def show(atonce, write):
    return lambda stage, *flags, **options: atonce("show", write("greet.py", SOURCE), "--as", stage, *flags, **options)


def test_bezoar_has_every_function_with_its_variables_explicit(show):
    listing = show("bezoar").stdout
    for part in "greet(loud):", "store word r0", "store global mode", "load word", "guarded():", "with r":
        assert part in listing


def test_lambda_o_promotes_locals_and_names_what_is_assigned_once(show):
    assert show("lambda-o", "--function", "greet").stdout == LAMBDA_O


def test_rules_have_an_equation_for_each_arm(show):
    listing = show("rules").stdout
    for part in "greet frame loud =", "greet_if1 frame True", "greet_if1 frame False", "await":
        assert part in listing
    assert "-- guarded runs in CPython: it uses 'with' on line 13\n" in listing


def test_dot(show):
    assert show("dot").stdout.startswith("digraph")


def test_an_unknown_function_is_a_usage_error(show):
    assert "did you mean 'greet'?" in show("rules", "--function", "great", status=2).stderr
