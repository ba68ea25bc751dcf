-- The naive reverse. Each letter is appended to all those after it, so it takes quadratic time.

rev :: [a] -> [a]
rev []       = []
rev (x : xs) = rev xs ++ [x]

main :: IO ()
main = putStrLn (rev "stressed")
