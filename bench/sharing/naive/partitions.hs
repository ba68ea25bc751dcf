-- In how many ways a number is a sum of parts no larger than a bound. The counts are large integers.
partitions :: Int -> Int -> Integer
partitions 0 _ = 1
partitions _ 0 = 0
partitions n most
  | most > n = partitions n n
  | otherwise = partitions (n - most) most + partitions n (most - 1)

main :: IO ()
main = print (partitions 1800 1800)
