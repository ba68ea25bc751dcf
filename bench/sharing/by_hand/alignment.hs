-- A lazy array over the places at which the tails start.
import Data.Array

strand :: Int -> Int -> String
strand seed size = take size ["acgt" !! (x `div` 65536 `mod` 4) | x <- tail (iterate next seed)]
  where next x = (x * 1103515245 + 12345) `mod` 2147483648

score :: String -> String -> Int
score first second = table ! (0, 0)
  where
    (m, n) = (length first, length second)
    xs = listArray (0, m - 1) first
    ys = listArray (0, n - 1) second
    table = listArray ((0, 0), (m, n)) [from i j | i <- [0 .. m], j <- [0 .. n]]
    from i j
      | i == m = -2 * (n - j)
      | j == n = -2 * (m - i)
      | otherwise = max (table ! (i + 1, j + 1) + if xs ! i == ys ! j then 1 else -1)
                        (max (table ! (i + 1, j)) (table ! (i, j + 1)) - 2)

main :: IO ()
main = print (score (strand 1 1000) (strand 2 1000))
