-- In how many ways a text matches a pattern in which * stands for any letters, modulo a prime.
matches :: String -> String -> Int
matches [] text = if null text then 1 else 0
matches ('*' : rest) [] = matches rest []
matches ('*' : rest) (c : text) = (matches rest (c : text) + matches ('*' : rest) text) `mod` 1000003
matches (p : rest) (c : text) | p == c = matches rest text
matches _ _ = 0

main :: IO ()
main = print (matches (take 401 (cycle "*a*b")) (take 5000 (cycle "abaab")))
