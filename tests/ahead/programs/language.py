"""The constructs of the language that the scout follows."""

import collections
import contextlib
import enum
import functools
import statistics
import sys
from dataclasses import InitVar, dataclass, field
from typing import NamedTuple

import atonce
from support.rounds import Refused, ask, call, echo, rounds

WORDS = ["a", "b", "c"]


class Base:
    greeting = "hello"

    def __init__(self, name):
        self.name = name
        self.first = ask(f"introduce {name}")

    def prompt(self, topic):
        return f"{self.greeting} {self.name}: {topic}"

    @classmethod
    def named(cls, name):
        return cls(name)

    @staticmethod
    def shout(text):
        return text.upper()


class Derived(Base):
    def __init__(self, name):
        super().__init__(name + "!")
        self.second = ask(self.shout(self.prompt("again")))

    def prompt(self, topic):
        return super().prompt(topic) + "?"

    @property
    def summary(self):
        return ask(f"sum up {self.name}")


@rounds(9)
def inheritance_and_properties():
    return [(each.first, each.second, each.summary) for each in [Derived.named(word) for word in WORDS]]


class Lazy:
    def __init__(self, name):
        self.name = name

    @functools.cached_property
    def text(self):
        return ask(self.name)

    @property
    def note(self):
        return ask(f"note {self.name}")


@rounds(3)
def first_call_in_a_cached_property():
    items = [Lazy(word) for word in WORDS]
    return [item.text + item.text for item in items]


@rounds(3, 3)
def first_call_in_a_property():
    return [ask(item.note) for item in map(Lazy, WORDS)]


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        print("calling", function.__name__)
        return function(*arguments, **keywords)

    return wrapper


class Counted:
    def __init__(self, function):
        self.function, self.count = function, 0

    def __call__(self, *arguments):
        self.count += 1
        return self.function(self.count, *arguments)


@rounds(6, 3)
def decorators():
    @logged
    def early(word):
        return ask(word)

    numbered = Counted(lambda number, word: ask(f"{number} {word}"))
    first = [early(word=word) + numbered(word) for word in WORDS]

    @logged
    def late(word):
        return ask(f"late {word}")

    return [late(each) for each in first]


@rounds(4)
def closures_and_nonlocal():
    count = 0

    def numbered(word):
        nonlocal count
        count += 1
        return ask(f"{count} {word}")

    return [numbered(word) for word in WORDS], ask(f"of {count}")


@rounds(4)
def generators_that_delegate():
    def leaves(tree):
        if isinstance(tree, str):
            yield ask(tree)
        else:
            for branch in tree:
                yield from leaves(branch)

    return [leaf for leaf in leaves(["a", ["b", ["c"]], "d"])]


@rounds(3)
def generator_that_is_sent_values():
    def asker():
        word = yield
        while word:
            word = yield ask(word)

    each = asker()
    next(each)
    return [each.send(word) for word in WORDS]


@rounds(3)
def generator_advanced_inside_its_own_loop():
    source = (letter for letter in "abcdef")
    return [ask(letter + next(source)) for letter in source]


@rounds(4)
def generator_made_later_and_advanced_inside_its_loop():
    first = ask("first")
    source = (letter for letter in "abcdef")
    return first, [ask(letter + next(source)) for letter in source]


@rounds(12)
def consumers_written_in_c():
    return (
        ", ".join(ask(word) for word in WORDS),
        sum(len(ask(word + "1")) for word in WORDS),
        dict((word, ask(word + "2")) for word in WORDS),
        tuple(ask(word + "3") for word in WORDS),
    )


@rounds(3)
def first_call_under_tuple():
    return tuple(ask(word) for word in WORDS)


@rounds(3)
def first_call_under_dict_and_zip():
    return dict(zip(WORDS, map(ask, WORDS)))


@rounds(3)
def first_call_under_extend():
    found = []
    found.extend(ask(word) for word in WORDS)
    return found


@rounds(3)
def first_call_under_unpacking():
    a, b, c = (ask(word) for word in WORDS)
    return a, b, c


@rounds(3)
def first_call_under_a_star():
    print(*(ask(word) for word in WORDS))


@rounds(3)
def first_call_under_a_starred_map():
    return [*map(ask, WORDS)]


@rounds(3)
def first_call_under_filter():
    return list(filter(lambda word: "b" in ask(word), WORDS))


@rounds(3)
def first_call_under_max():
    return max(WORDS, key=ask)


@rounds(4)
def sort_after_the_first_call():
    ask("first")
    words = list(WORDS)
    words.sort(key=lambda word: ask(word))
    return words


@rounds(3)
def first_call_under_a_counter():
    return collections.Counter(ask(word) for word in WORDS)


@rounds(3)
def first_call_under_a_mean():
    return statistics.mean(len(ask(word)) for word in WORDS)


@rounds(1, 1)
def any_stops_at_its_answer():
    return any(echo(number) for number in range(5))


class Countdown:
    def __init__(self, number):
        self.number = number

    def __iter__(self):
        return self

    def __next__(self):
        if not self.number:
            raise StopIteration
        self.number -= 1
        return self.number


@rounds(3)
def iterator_written_as_a_class():
    return [ask(number) for number in Countdown(3)]


class Vector:
    __slots__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __getitem__(self, index):
        return (self.x, self.y)[index]

    def __len__(self):
        return 2

    def __repr__(self):
        return f"Vector({self.x}, {self.y})"


@rounds(4)
def special_methods_and_slots():
    position, seen = Vector(0, 0), []
    for step in range(4):
        seen.append(ask(f"{position} {position[1]} {len(position)} {[position]} {list(position)}"))
        position += Vector(1, step)
        position.x *= 2
    return seen


class Tone(enum.Enum):
    WARM = "warm"
    COLD = "cold"

    def phrase(self):
        return f"{self.name}:{self.value}"


class Pair(NamedTuple):
    left: str
    right: str = "r"


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    y: int = 0


@dataclass
class Job:
    name: str
    scale: InitVar[int] = 1
    tags: list = field(default_factory=list)
    size: int = field(init=False)

    def __post_init__(self, scale):
        self.size = len(self.name) * scale


@rounds(7)
def records_and_enumerations():
    seen = [ask(tone.phrase()) for tone in Tone]
    seen.append(ask(f"{Tone('cold')} {Tone['WARM'] is Tone.WARM}"))
    seen.append(ask(f"{Pair('l')._replace(right='x')} {Pair(seen[0]).right}"))
    seen.append(ask(f"{Point(1)} {Point(1) == Point(1, 0)} { {Point(2): 1}[Point(2)] }"))
    job = Job("job", scale=3)
    job.tags.append("t")
    seen.append(ask(repr(job)))
    seen.append(ask("{0.name} {0.tags[0]}".format(job)))
    return seen


@rounds(5)
def match_statement():
    seen = []
    for command in ["go", ["take", "key", "map"], {"say": "hi", "to": "you"}, Point(1, 2), 7]:
        match command:
            case "go":
                seen.append(ask("going"))
            case ["take", *things]:
                seen.append(ask(things))
            case {"say": text, **rest}:
                seen.append(ask([text, rest]))
            case Point(x, y=2):
                seen.append(ask(x))
            case int(number) if number > 5:
                seen.append(ask(number))
    return seen


@contextlib.contextmanager
def section(names, name):
    names.append(name)
    try:
        yield len(names)
    finally:
        names.pop()


@rounds(4)
def context_managers_from_generators():
    names, seen = [], []
    for word in WORDS:
        with section(names, word) as depth:
            seen.append(ask(f"{names} {depth}"))
    return seen, ask(names)


@rounds(3)
def calls_inside_a_handler():
    try:
        raise KeyError("k")
    except KeyError as error:
        return [ask(f"{error} {word}") for word in WORDS]


@rounds(2, 2)
def finally_on_the_way_out_of_an_undecided_return():
    log = []

    def attempt(word):
        try:
            if ask(word) == "<a>":
                return 1
            return 2
        finally:
            log.append(word)

    numbers = [attempt("a"), attempt("b")]
    return ask(numbers[0]), ask(numbers[1]), log


@rounds(3, 3)
def items_of_a_list_replaced_under_branches():
    items = list(WORDS)
    for index, item in enumerate(items):
        if ask(item):
            items[index] = ask(f"better {item}")
    return items


@rounds(3, 3)
def function_chosen_by_a_result():
    tools = {"<a>": lambda: ask("first tool"), "<b>": lambda: ask("second tool"), "<c>": lambda: ask("third tool")}
    return [tools[ask(word)]() for word in WORDS]


@rounds(1, 2, 4)
def recursion_that_results_decide():
    def expand(node):
        if len(echo(node)) == 3:
            return [node]
        return expand(node + "l") + expand(node + "r")

    return expand("t")


@rounds(3, 3)
def loop_until_good_for_each_item():
    found = []
    for word in WORDS:
        while len(word := ask(word)) < 5:
            pass
        found.append(word)
    return found


@rounds(1, 2, 2)
def work_list():
    queue, seen = ["t"], []
    while queue:
        node = queue.pop(0)
        seen.append(node)
        queue.extend(echo((node + "l", node + "r") if node == "t" else (node + "x",) if len(node) == 2 else ()))
    return seen


@rounds(3)
def imports_inside_the_function():
    first = ask("first")
    import os.path
    from json import dumps

    return first, ask(dumps([1])), ask(os.path.join("a", "b"))


@rounds(1, 1)
def exit_that_a_result_decides():
    try:
        for word in WORDS:
            if ask(word) == "<b>":
                sys.exit()
    except SystemExit:
        return "left"


@rounds(3, 1)
def failure_handled_for_one_item():
    found = []
    for word in ["a", "refuse", "c"]:
        try:
            found.append(ask(word))
        except Refused as error:
            found.append(ask(f"spare {len(str(error))}"))
    return found


class Client:
    def __init__(self):
        self.model, self.history, self.requests = "small", [], 0

    @atonce.unordered
    def complete(self, prompt):
        call(prompt)
        self.requests += 1
        return f"{self.model}: {prompt}"


@rounds(3)
def annotated_method_that_counts():
    client = Client()
    for word in WORDS:
        client.history.append(client.complete(word))
    return client.history, client.requests


@dataclass
class Message:
    role: str
    text: str


@atonce.unordered
def chat(messages):
    call(repr(messages))
    return messages[-1].text.upper()


@rounds(3, 3)
def records_made_for_each_call():
    system = Message("system", "be brief")
    return [chat([system, Message("user", chat([system, Message("user", word)]))]) for word in WORDS]


@rounds(3, 3)
def records_changed_between_calls():
    messages = [Message("user", word) for word in WORDS]
    for message in messages:
        message.text = chat([message]) + "!"
        message.role = chat([message])
    return messages


class History(list):
    def add(self, text):
        self.append({"text": text})


class Settings(dict):
    __getattr__ = dict.__getitem__
    __setattr__ = dict.__setitem__


class Blanks(dict):
    def __missing__(self, key):
        return "?"


class Template(str):
    def fill(self, **values):
        return self.format_map(Blanks(values))


@rounds(3, 3)
def subclasses_of_lists_dicts_and_strings():
    settings, template, seen = Settings(turn=0), Template("{turn} {history} {other}"), []
    for word in WORDS:
        history = History([{"text": word}])
        settings.turn += 1
        history.add(ask(template.fill(turn=settings.turn, history=history)))
        seen.append(ask(f"{history} {settings}"))
    return seen


def through_a_cache(cached):
    return [cached("add " + cached(f"{word}: draft")) + cached(f"fix {cached(word)}") for word in WORDS]


@rounds(6, 6)
def cache_whose_keys_are_partly_known():
    cache = {}

    def cached(prompt):
        if prompt not in cache:
            cache[prompt] = ask(prompt)
        return cache[prompt]

    return through_a_cache(cached)


@rounds(6, 6)
def cached_function_whose_arguments_are_partly_known():
    return through_a_cache(functools.cache(lambda prompt: ask(prompt)))


@rounds(3, 3)
def keys_from_templates_in_tuples():
    cache = {}

    def cached(prompt):
        if ("small", prompt) not in cache:
            cache["small", prompt] = ask(prompt)
        return cache["small", prompt]

    return [cached("fix {} now".format(cached(word))) for word in WORDS]


@rounds(3)
def loop_over_what_has_only_items():
    class Letters:
        def __getitem__(self, index):
            return "abc"[index]

    return [ask(letter) for letter in Letters()]
