-- The cost of the best search tree for keys with these weights. Each call builds its sublists anew.
cost :: [Int] -> Int
cost [] = 0
cost weights = sum weights + minimum [cost (take k weights) + cost (drop (k + 1) weights) | k <- [0 .. length weights - 1]]

main :: IO ()
main = print (cost [1 + i * i * 7919 `mod` 1009 | i <- [1 .. 90]])
