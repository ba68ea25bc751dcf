-- A lazy array over both arguments.
import Data.Array

partitions :: Int -> Integer
partitions size = table ! (size, size)
  where
    table = listArray ((0, 0), (size, size)) [count n most | n <- [0 .. size], most <- [0 .. size]]
    count 0 _ = 1
    count _ 0 = 0
    count n most
      | most > n = table ! (n, n)
      | otherwise = table ! (n - most, most) + table ! (n, most - 1)

main :: IO ()
main = print (partitions 1800)
