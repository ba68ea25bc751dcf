# rounds: 6, 3, 1
# Map and reduce over chunks, with no loop statement.
import textwrap
from functools import partial, reduce
from itertools import chain, starmap
from operator import itemgetter

from sdk import complete

TEXT = "The mill closed in April. The canal opened in October. The fair is in July. The ferry stops in December."


def compose(*functions):
    return lambda value: reduce(lambda result, function: function(result), functions, value)


shorten = compose("Shorten: {}".format, partial(complete, temperature=0), str.strip)
chunks = textwrap.wrap(TEXT, 20)
notes = list(map(shorten, map(itemgetter(1), enumerate(chunks))))
merged = list(starmap(lambda a, b: complete(f"Merge {a} / {b}"), zip(notes[::2], notes[1::2])))
print(complete("\n".join(chain(["Finish:"], merged))))
