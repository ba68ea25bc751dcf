-- Dynamic programming in a lazy two-dimensional array.
import Data.Array

distance :: String -> String -> Int
distance s t = table ! (m, n)
  where
    (m, n) = (length s, length t)
    a = listArray (1, m) s
    b = listArray (1, n) t
    table = array ((0, 0), (m, n)) [((i, j), cell i j) | i <- [0 .. m], j <- [0 .. n]]
    cell i 0 = i
    cell 0 j = j
    cell i j = minimum [table ! (i - 1, j) + 1, table ! (i, j - 1) + 1, table ! (i - 1, j - 1) + change]
      where change = if a ! i == b ! j then 0 else 1

strand :: Int -> String
strand seed = [ "acgt" !! (x `div` 7 `mod` 4) | x <- take 300 (iterate (\x -> (x * 171 + 11) `mod` 30269) seed)]

main :: IO ()
main = print [distance (strand k) (strand (k + 100)) | k <- [1 .. 6]]
