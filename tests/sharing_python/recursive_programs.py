"""Seeded recursive programs that try to make sharing give a wrong answer. `python recursive_programs.py FIRST COUNT`
prints a script of such cases, each of which prints all that a program could observe.

A case is a recursive function and a driver. The function reads, and sometimes changes, its argument and the state
around it. The driver calls it in several ways, and between the calls changes that state and the earlier results.
"""

import sys
from random import Random
from textwrap import indent

PRELUDE = """\
import bisect, collections, dataclasses, functools, heapq, itertools, math, operator, re, sys, threading, traceback

class Box:
    bonus = 1
    def __init__(self, value):
        self.value, self.items = value, [value]
    def weight(self):
        return self.value + self.bonus
    @property
    def double(self):
        return 2 * self.value
    def __repr__(self):
        return f"Box({self.value}, {self.items})"

@dataclasses.dataclass
class Cell:
    items: list

Pair = collections.namedtuple("Pair", "left right")
NAN = float("nan")

def reset():
    global G, TABLE, ROWS, COUNTS, SEEN, BOX, LOG, QUEUE, TICKS, helper, BYTES
    G, TABLE, ROWS, COUNTS = 3, {0: 5, 1: 6, 2: 7}, [[1, 2], [3, 4]], collections.defaultdict(int)
    SEEN, BOX, LOG, QUEUE, BYTES = {8, 0, 16}, Box(2), [], collections.deque([1, 2, 3]), bytearray(b"abc")
    TICKS, Box.bonus, helper = itertools.count(), 1, lambda n, by=2: n * by

def parts(data):
    for each in data:
        yield each + G

def touch(items):
    items[0] += 1
    return 0

def containers(value, found):
    # Numbers each mutable object in the order in which it is met, so that aliasing shows.
    inner = value.items if isinstance(value, (Box, Cell)) else value.values() if isinstance(value, dict) else value
    numbers = []
    if isinstance(value, (list, dict, set, Box, Cell, collections.deque)):
        if id(value) in found:
            return [found[id(value)]]
        numbers.append(found.setdefault(id(value), len(found)))
    if isinstance(value, (Box, Cell)):
        return numbers + containers(inner, found)
    for each in inner if isinstance(value, (list, tuple, dict)) else ():
        numbers += containers(each, found)
    return numbers

def spoil(value):
    if isinstance(value, (Box, Cell)):
        value.items.append(9)
    elif isinstance(value, (list, tuple)) and value and not isinstance(value[-1], (int, float, str)):
        spoil(value[-1])
    elif isinstance(value, (list, collections.deque)):
        value.append(9)
    elif isinstance(value, set):
        value.add(24)
    elif isinstance(value, dict):
        value[9] = 9

def attempt(action):
    try:
        return action()
    except Exception as error:
        frames = [(each.name, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
        return repr(error), repr(error.__context__), frames

def in_threads(action):
    results = [None, None]
    for index in range(2):
        thread = threading.Thread(target=lambda: results.__setitem__(index, attempt(action)))
        thread.start()
        thread.join()
    return results
"""

# Whole numbers that depend on `n`, `data` and the state.
READS = [
    "n",
    "G",
    "data[n % 3]",
    "data[-1]",
    "len(data)",
    "sum(data)",
    "max(data[1:])",
    "TABLE[n % 3]",
    "TABLE.get(n, 0)",
    "sum(TABLE.values())",
    "next(iter(TABLE))",
    "ROWS[n % 2][0]",
    "sum(map(sum, ROWS))",
    "(ROWS[0] is ROWS[1])",
    "(data is ROWS[0])",
    "(n in SEEN)",
    "next(iter(SEEN))",
    "BOX.value",
    "BOX.items[-1]",
    "BOX.weight()",
    "BOX.double",
    "Box.bonus",
    'getattr(BOX, "extra", 0)',
    "len(vars(BOX))",
    "COUNTS[n % 4]",
    "len(COUNTS)",
    "helper(n)",
    "local",
    "shelf[0]",
    "peek()",
    "sum(parts(data))",
    "next(parts(data))",
    "QUEUE[0]",
    "BYTES[0]",
    "bisect.bisect(sorted(data), n)",
    "collections.Counter(data)[1]",
    "heapq.nsmallest(1, data)[0]",
    'len(f"{data}{BOX}")',
    "functools.reduce(operator.add, data)",
    "len(list(itertools.product(data, ROWS)))",
    "len(repr(n))",
    "len(str(data[0]))",
    "min(data, key=helper)",
    "sum(x * y for x, y in zip(data, ROWS[0]))",
    'globals()["G"]',
    "len(LOG)",
    "extra[0]",
    'len(re.findall("1", str(ROWS)))',
    "int(math.copysign(1, data[1]))",
    "(data.count(1) + (data == [1, 2, 3]))",
]

# Statements inside the function: on what it has made, on what it has not, and those that raise.
HARMLESS = [
    "mine = list(data)\nmine[0] += n\nmine.sort()\nx += mine[0]",
    "mine = [[0], [1]]\nrow = mine[n % 2]\nrow.append(n)\nx += len(mine[0])",
    "mine = [*data]\nx += touch(mine) + mine[0]",
    "mine = dict(TABLE)\nmine[n] = mine.pop(0, 1)\nx += sum(mine)",
    "mine = Box(n)\nmine.items += data\nx += len(mine.items)",
    "try:\n    x += TABLE[n]\nexcept KeyError:\n    x += 1\nfinally:\n    x += 2",
    "mine = sorted(data)\nheapq.heappush(mine, n)\nx += heapq.heappop(mine)",
]
EFFECTS = [
    "LOG.append(n)",
    "data[0] += 1",
    "data[0] += 1\nx += data[0]\ndata[0] -= 1",
    "alias = data if n == 2 else list(data)\nalias[1] += 1",
    "alias = [data, []][n % 2]\nalias += [1] * (len(alias) < 6)",
    "mine = list(ROWS)\nmine[0][0] += 1",
    "mine = {0: data}\nfor each in mine.values():\n    each.reverse()",
    "x += touch(data if n == 3 else [0])",
    "list(map(touch, ROWS))",
    "max(ROWS, key=len)[0] += 1",
    "BOX.value += n == 1",
    "setattr(BOX, 'value', n)",
    "x += next(TICKS) % 2",
    "for tick in TICKS:\n    break",
    "x += sum(tick for _, tick in zip('a', TICKS)) % 2",
    "bump()",
    "SEEN.add(n)",
    "TABLE.setdefault(n, x)",
    "QUEUE.rotate()",
    "extra[0] += 1",
    "add = LOG.append\nadd(1)",
    "list(map(LOG.append, [n]))",
    "operator.setitem(data, 1, n)",
    "heapq.heappushpop(data, n)",
    "Cell(data).items[0] += 1",
    "(data or [])[0] += 1",
    "if n == 6:\n    print('at', x)",
]
RAISING = ["x //= data[0]", "if n == G + 1:\n    raise ValueError(data)", "x += TABLE[data[2]]"]

# How a result is made of a number `x`, and of the results `a` and `b` of the recursive calls. The first expression is
# for the base case.
RESULTS = [
    ("x", "(a + b + x) % 1009"),
    ("x", "(a + b + x) % 1009"),
    ("x / 2", "-(a * 0.0) if x % 5 == 0 else a - b"),
    ("(x == 1)", "a or b if x % 2 else a + b"),
    ("[x]", "(a + b)[-3:] + [x]"),
    ("[x]", "a if x % 2 else b"),
    ("[x]", "(a.append(x), a.__delitem__(0), a)[2]"),
    ("[x]", "[a[0] + (a is b), x]"),
    ("data", "a if x % 3 else b"),
    ("ROWS[x % 2]", "max(a, b)"),
    ("[[x]]", "[a[0], b[-1], a[0]]"),
    ("[[x] * 2] * 2", "[a[1], b[0]]"),
    ("(x, [x])", "(a[0] + b[0], b[1])"),
    ("(x, data)", "(a[0] + (a[1] is b[1]), [*a[1]] if x % 2 else a[1])"),
    ("{x * 8, 0, 32}", "a | b"),
    ("{x * 8, 64, 32}", "(a - {32}) | (a & b) | {x % 5 * 16}"),
    ("frozenset([64, 32, 8, 0, x % 2 * 8])", "a | b"),
    ("{x % 3: [x]}", "{**b, **a}"),
    ("Box(x)", "Box((a.value + b.items[-1]) % 97)"),
    ("Cell([x])", "Cell(a.items if x % 2 else [b.items[0], x])"),
    ("Pair(x, [])", "Pair(a.left + b.left, a.right)"),
    ("collections.Counter([x % 3])", "a + b"),
    ("collections.deque([x], 3)", "a + b"),
    ("[float('nan') if x % 2 else NAN]", "[a[0] if a == b else float('nan'), a == b]"),
]
CHANGES = [
    "G += 1",
    "data[0] += 1",
    "data[0] = 0",
    "data[1] = -0.0 if data[1] == 0 else 0",
    "data[0] = True",
    "data.reverse()",
    "data.append(1)",
    "data = list(data)",
    "data = ROWS[0] = [1, 2, 3]",
    "TABLE[1] += 1",
    "TABLE[0] = TABLE.pop(0)",
    "TABLE[7] = 1",
    "ROWS[0][0] += 1",
    "ROWS[1] = ROWS[0]",
    "ROWS[1] = list(ROWS[1])",
    "SEEN.add(2)",
    "SEEN.discard(8)",
    "BOX.value += 1",
    "BOX.extra = 4",
    "BOX.items.append(3)",
    "BOX = Box(5)",
    "Box.bonus += 1",
    "BOX.bonus = 7",
    "BOX.weight = lambda: 0",
    "COUNTS[1] += 1",
    "COUNTS.clear()",
    "helper = lambda n, by=0: -n",
    "helper.__defaults__ = (3,)",
    "local += 1",
    "shelf[0] += 1",
    "QUEUE.rotate()",
    "BYTES[0] += 1",
    "LOG.append(0)",
    "f.__defaults__[0][0] += 1",
    "f.__defaults__ = ([5],)",
    "spoil(results[-1])",
    "spoil(results[0])",
]
CALLS = [
    "f({n}, data)",
    "f({n}, data)",
    "f(data=data, n={n})",
    "f(*({n}, list(data)))",
    "f({n}.0 if {n} < 2 else {n}, data)",
    "list(map(f, [{n}, {n}], [data] * 2))",
    "in_threads(lambda: f({n}, data))",
    "next(f(n, data) for n in [{n}])",
]
# A function that is a generator is consumed at once, by this.
FORMS = [
    "def f(n, data, extra=[1]):\n{body}",
    "def f(n, data, extra=[1]):\n{body}",
    "class Solver:\n    def go(self, n, data, extra):\n{deeper}\nsolver = Solver()\n"
    "def f(n, data, extra=[1]):\n    return solver.go(n, data, extra)",
    "def each_of(n, data, extra):\n{yielding}\ndef f(n, data, extra=[1]):\n    return [*each_of(n, data, extra)][0]",
]


def _function(random: Random) -> str:
    first, combined = random.choice(RESULTS)
    lines = ["x = int(" + " + ".join(random.sample(READS, random.randint(1, 4))) + ")"]
    lines += random.sample(HARMLESS, random.randint(0, 2))
    lines += random.sample(RAISING, random.random() < 0.2)
    lines += [f"if n < 2:\n    return {first}", "a = f(n - 1, data)"]
    lines += [f"b = f(n - {random.randint(1, 2)}, {random.choice(['data', 'data', 'data[:]'])})", f"return {combined}"]
    if random.random() < 0.35:
        effect = random.choice(EFFECTS)
        is_rare = random.random() < 0.5
        lines.insert(
            random.randrange(1, len(lines)), f"if n == G + 2:\n{indent(effect, '    ')}" if is_rare else effect
        )
    body = indent("\n".join(lines), "    ")
    yielding = "\n".join(
        f"{line.replace('return', 'yield')}\n{line[: line.index('return')]}return" if "return" in line else line
        for line in body.splitlines()
    )
    return random.choice(FORMS).format(body=body, deeper=indent(body, "    "), yielding=yielding)


def case(seed: int) -> str:
    random = Random(seed)
    function = _function(random)
    lines = [
        "global G, BOX, helper",
        "reset()",
        "data, results, local, shelf = [1, 2, 3], [], 1, [4]",
        "def peek():\n    return local + shelf[-1]",
        "def bump():\n    nonlocal local\n    local += 1",
        function,
    ]
    # Most changes are to something that the function names.
    relevant = [each for each in CHANGES if each.split(".")[0].split("[")[0].split()[0] in function] + CHANGES[-2:]
    for _ in range(6):
        lines.append(f"results.append(attempt(lambda: {random.choice(CALLS).format(n=random.choice([1, 7, 8, 8]))}))")
        lines += [random.choice(random.choice([relevant, relevant, CHANGES])) for _ in range(random.randint(0, 2))]
    lines.append("state = results, data, ROWS, TABLE, BOX, SEEN, QUEUE, dict(COUNTS), len(LOG), local, next(TICKS)")
    lines.append(f"print({seed}, state, containers(state, {{}}))")
    return f"def case_{seed}():\n" + indent("\n".join(lines), "    ") + f"\ncase_{seed}()\n"


def script(first: int, count: int) -> str:
    return "\n".join([PRELUDE, *map(case, range(first, first + count))])


if __name__ == "__main__":
    print(script(int(sys.argv[1]), int(sys.argv[2])))
