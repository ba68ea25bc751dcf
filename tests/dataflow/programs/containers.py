"""Pure functions that change what they have made, and functions that only look like those."""

from atonce import opportunistic

TABLE = [[1], [2]]


def same(value):
    return value


def route(n):
    if n < 2:
        return [n]
    best = route(n - 1)
    other = route(n - 2)
    best.append(len(other))
    other.clear()
    return best


def aliased(n):
    items = []
    other = items
    items.append(n)
    return len(other)


def aliased_on_the_spot(n):
    items = [0]
    (other := items)[0] = n
    return other[0]


def held(n):
    items = []
    holder = (items,)
    items += [n]
    return len(holder[0])


def passed_back(n):
    first = [n]
    second = same(first)
    second.append(n)
    return len(first)


def chosen(n):
    first, second = [n], [0]
    larger = max(first, second)
    larger.append(n)
    return len(first)


def inner(n):
    rows = [[n], [0]]
    row = max(rows)
    row.append(n)
    found = {0: row}.get(0)
    found.append(n)
    return str(rows)


def of_a_global(n):
    row = same(TABLE)
    row.append([n])
    return len(row)


def while_iterating(n):
    items = [n]
    for item in items:
        if item > 0:
            items.append(item - 1)
    for i, item in enumerate(items):
        items[(i + 1) % len(items)] += item
    return items


def through_a_view(n):
    table = {}
    keys = table.keys()
    table[n] = 1
    return len(keys)


def in_its_own_arguments(n):
    items = [1, 2, n]
    items.append(items.pop() + len(items))
    return items + [items.pop()]


def outcomes(n):
    table = {1: 2}
    table[n] = table.setdefault(7, n) + table.pop(1)
    table[n] += 1
    del table[7]
    items = sorted(table)
    items.extend(range(n))
    items.sort(key=lambda item: -item % 3, reverse=True)
    items[1:2] = n, n
    return table.popitem(), items.pop(), items


def order_of_a_set(n):
    seen = set([24, 9, 17, 30, 3])
    seen.add(n + 16)
    seen.discard(9)
    seen |= {41}
    return seen.pop(), tuple(seen), seen


def late_variable(n):
    get = lambda: n
    kept = (get,)
    n += 1
    return get(), kept[0]()


def late_container(n):
    items = []
    kept = (lambda: len(items),)
    items.append(n)
    return kept[0]()


def late_in_a_loop(n):
    first, second = ((lambda: i), 0) if (i := n) else (same, 0)
    for i in range(2):
        second += first() + i
    return second


def taking_turns(n):
    items = [1, n, 2]
    return max((items.pop() for _ in range(3)), key=lambda item: -len(items))


def too_early(n):
    def first():
        return second()

    found = first() if n > 3 else 0

    def second():
        return n

    return found + first()


def identities(n):
    def one():
        return 1

    return one is one, (lambda: n) is (lambda: n), one is None


def twice(n):
    items = [n]
    return items, items


def apart(n):
    return [n], [n]


def part_of(rows):
    return [rows[0], TABLE[1]], rows


for function in (
    *(route, aliased, aliased_on_the_spot, held, passed_back, chosen, inner, of_a_global, while_iterating),
    *(through_a_view, in_its_own_arguments, outcomes, order_of_a_set, late_variable, late_container, late_in_a_loop),
    *(taking_turns, too_early, identities),
):
    for n in 3, 3, 4:
        try:
            print(function.__name__, opportunistic(function)(n))
        except NameError as error:
            print(error)

mine = route(6)
mine.append("mine")
print(route(6), mine)
a, b = twice(1)
c, d = apart(1)
print(a is b, c is d)
rows = [[2]]
(e, f), g = part_of(rows)
print(e is rows[0], f is TABLE[1], g is rows)
seen = order_of_a_set(5)[2]
seen.update(range(50, 60, 3))
print(seen)


def noisy(value):
    print("noisy", value)
    return value


def interleaved(key):
    return max((noisy(x) for x in (1, 2)), key=noisy), min((noisy(x) for x in (3, 4)), key=lambda x: key(x))


print(interleaved(noisy))
