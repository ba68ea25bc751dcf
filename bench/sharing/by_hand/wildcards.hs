-- A lazy array over the places in the pattern and in the text.
import Data.Array

matches :: String -> String -> Int
matches wanted text = table ! (0, 0)
  where
    (m, n) = (length wanted, length text)
    ps = listArray (0, m - 1) wanted
    cs = listArray (0, n - 1) text
    table = listArray ((0, 0), (m, n)) [from i j | i <- [0 .. m], j <- [0 .. n]]
    from i j
      | i == m = if j == n then 1 else 0
      | ps ! i == '*' = if j == n then table ! (i + 1, j) else (table ! (i + 1, j) + table ! (i, j + 1)) `mod` 1000003
      | j < n && ps ! i == cs ! j = table ! (i + 1, j + 1)
      | otherwise = 0

main :: IO ()
main = print (matches (take 401 (cycle "*a*b")) (take 5000 (cycle "abaab")))
