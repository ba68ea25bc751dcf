-- A coin of n may be changed for coins of n/2, n/3, n/5 and n/7, rounded down. The most that some coins can become.
worth :: Int -> Int
worth 0 = 0
worth n = max n (sum [worth (n `div` k) | k <- [2, 3, 5, 7]])

main :: IO ()
main = print (sum [worth (10 ^ 13 + i * 7777777777) `mod` 1000 | i <- [1 .. 40]])
