"""Calls that overlap across an installed package which the table lacks, and across changes to a pure result."""

import dataclasses
from pathlib import Path

import atonce
from support.rounds import ask, call, load, rounds

shop = load(Path(__file__).parent / "site-packages" / "shop.py")
WORDS = ["a", "b", "c"]


@atonce.unordered
def reply_to(word):
    call(word)
    return shop.Reply(word, "!")


@atonce.unordered
def answer(word):
    return shop.answer(call, word)


@rounds(3, 3)
def accessors_of_a_result():
    seen = []
    for word in WORDS:
        reply = reply_to(word)
        reply.raise_for_status()
        seen.append(ask({"text": reply.text, "more": f"{reply.first} {reply[1]} {reply} {reply.text.upper()}"}))
    return seen


@rounds(3, 3)
def a_result_that_is_a_dict_of_the_librarys():
    @atonce.unordered
    def fields_of(word):
        call(word)
        return shop.Fields(text=word)

    results = [fields_of(word) for word in WORDS]
    seen = [ask([each["text"], each.text, "more" in each]) for each in results]
    results[0]["text"] = ""
    return seen, ask(results[0]["text"])


@rounds(3, 3)
def a_template_that_is_given_a_result():
    template = shop.Template("Say _")
    return [ask(template.fill(ask(template.fill(word)))) for word in WORDS]


@rounds(3, 3)
def objects_that_are_made_and_changed_for_each_item():
    seen = []
    for word in WORDS:
        basket = shop.Basket()
        basket.add(word)
        basket.add(ask(basket.items))
        seen.append(ask(basket.items))
    return seen


@rounds(1, 1, 1)
def a_method_with_an_effect_is_left_to_the_program():
    basket = shop.Basket()
    for word in WORDS:
        ask(basket.items)
        basket.add_and_save(word)
    return basket.items


@rounds(1, 1)
def what_a_library_has_been_handed_is_lost_with_it():
    basket, items = shop.Basket(), [1, 2]
    ask("first")
    basket.keep(items)
    basket.shuffle_in_c()
    return ask(items)


@rounds(3, 3)
def a_setting_of_the_library_holds_back_its_calls():
    shop.configure("plain")
    seen = [answer(word) for word in WORDS]
    shop.configure("loud")
    return seen + [answer(word) for word in WORDS]


@rounds(3, 3, 3, 3)
def a_context_variable_of_the_library_holds_back_all_calls():
    seen = [answer(word) for word in WORDS]
    with shop.tagged("inner"):
        seen += [answer(word) for word in WORDS]
    seen += [answer(word) for word in WORDS]
    shop.tag("last")
    return seen + [answer(word) for word in WORDS]


@rounds(3)
def an_exception_of_the_library_is_followed():
    seen = []
    for word in WORDS:
        try:
            shop.Reply(*[word] * (word != "b")).raise_for_status()
            seen.append(ask(word))
        except ValueError:
            seen.append(ask("empty"))
    return seen


@rounds(2, 1)
def a_callback_and_a_long_computation_end_a_trial():
    seen = []
    ask("first")
    shop.apply(seen.append, shop.count_slowly(100_000))
    shop.apply(lambda value: seen.append(value), 2)
    return ask("second"), ask(seen)


@dataclasses.dataclass
class Outline:
    points: list


class Notes:
    def __init__(self, points):
        self.points = points


def extend_each(make, points_of):
    @atonce.pure
    def outline(topic):
        return make([topic])

    seen = []
    for topic, extra in ["ax", "by", "az", "aw"]:
        result = outline(topic)
        points_of(result).append(extra)
        points_of(result).sort(reverse=True)
        seen.append(ask(points_of(result)))
    return seen


@rounds(4)
def a_pure_list_that_is_changed():
    return extend_each(list, lambda result: result)


@rounds(4)
def a_pure_dict_that_is_changed():
    return extend_each(lambda points: {"points": points}, lambda result: result["points"])


@rounds(4)
def a_pure_record_that_is_changed():
    return extend_each(Outline, lambda result: result.points)


@rounds(4)
def a_pure_instance_that_is_changed():
    return extend_each(Notes, lambda result: result.points)
