"""An iterator is used up, whoever is given it, and is run no further than it is read."""


def twice(items):
    return len(list(items)), len(list(items))


def passed_on(word):
    return twice(reversed(word))


def passed_to_a_value(word, function=twice):
    return function(enumerate(word))


def kept(word):
    held = (zip(word, word, strict=True),)
    return len(list(held[0])), len(list(held[0]))


def kept_in_a_list(word):
    held = [enumerate(word)]
    for _ in held[0]:
        break
    return len(list(held[0]))


def tested(word):
    return isinstance(enumerate(word), enumerate)


def last_multiple(factor):
    for number in reversed(range(10**12)):
        if number % factor == 0:
            return number


print(passed_on("abc"), passed_to_a_value("abc"), kept("abc"), kept_in_a_list("abc"), tested("abc"), flush=True)
print(last_multiple(7))
