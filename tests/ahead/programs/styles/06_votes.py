# rounds: 15
# Self-consistency: samples, a majority, and a table of scores.
import collections
import statistics

from sdk import complete

QUESTIONS = {"2+2": "4", "3*3": "9", "8/2": "4"}
by_answer = collections.defaultdict(list)
scores = []
for question, truth in QUESTIONS.items():
    votes = collections.Counter()
    for seed in range(5):
        votes[complete(question, ["4", "9"], seed=seed)] += 1
    (winner, count), *_ = votes.most_common(1)
    by_answer[winner].append(question)
    scores.append(1.0 if winner == truth else 0.0)
    print(f"{question:<6}{winner:>3} {'#' * count}")
print(dict(by_answer), round(statistics.mean(scores), 2))
