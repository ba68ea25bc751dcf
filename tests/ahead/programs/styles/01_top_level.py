# rounds: 4, 4, 1
# A first script: no function before it is needed, and an import half-way.
import sdk

reviews = """too loud
fits well
came late
lid leaks""".split("\n")

labels = {}
i = 0
while i < len(reviews):
    labels[reviews[i]] = sdk.complete("Sentiment of: %s" % reviews[i], ["good", "bad"])
    i = i + 1

import json  # noqa: E402


def reply_to(review):
    return sdk.complete("Reply to a " + labels[review] + " review: " + review)


replies = []
for r in reviews:
    replies += [reply_to(r)]

print(json.dumps(labels, indent=2))
print(sdk.complete("Sum up " + str(replies)))
