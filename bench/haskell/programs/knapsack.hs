-- Dynamic programming row by row in lists: a knapsack, and the ways to change an amount.
import Data.List (foldl')

knapsack :: Int -> [(Int, Int)] -> Int
knapsack limit = last . foldl' add (replicate (limit + 1) 0)
  where
    add row (weight, value) = forced (take weight row ++ zipWith (\without with -> max without (with + value)) (drop weight row) row)

ways :: Int -> [Int] -> Int
ways amount = last . foldl' add (1 : replicate amount 0)
  where
    add row coin = forced new
      where new = take coin row ++ zipWith (\a b -> (a + b) `mod` 1000003) (drop coin row) new

forced :: [Int] -> [Int]
forced row = foldr seq row row

main :: IO ()
main = print (knapsack 5000 [(i * 37 `mod` 91 + 1, i * 53 `mod` 97) | i <- [1 .. 400]], ways 5000 [1 .. 400])
