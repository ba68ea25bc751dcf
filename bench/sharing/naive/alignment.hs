-- The best score of an alignment of two strands, by recursion on their tails.
strand :: Int -> Int -> String
strand seed size = take size ["acgt" !! (x `div` 65536 `mod` 4) | x <- tail (iterate next seed)]
  where next x = (x * 1103515245 + 12345) `mod` 2147483648

score :: String -> String -> Int
score [] ys = -2 * length ys
score xs [] = -2 * length xs
score (x : xs) (y : ys) = max (score xs ys + if x == y then 1 else -1) (max (score xs (y : ys)) (score (x : xs) ys) - 2)

main :: IO ()
main = print (score (strand 1 1000) (strand 2 1000))
