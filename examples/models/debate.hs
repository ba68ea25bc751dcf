-- Three opinions are asked for at once, since the verdict is sure to need them all.
--   atonce run examples/models/debate.hs --store answers.db --resume

question = "Should a town centre be closed to cars?"

opinion person = llm ("You are " ++ person ++ ". Answer in one sentence: " ++ question)

opinions = map opinion ["a shopkeeper", "a cyclist", "a bus driver"]

verdict = llm ("Sum up these opinions in one sentence:\n" ++ unlines opinions)

main = putStr (unlines (opinions ++ [verdict]))
