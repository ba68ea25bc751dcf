-- The coins are far apart, so the table is a map, passed along.
import qualified Data.IntMap.Strict as Map
import Data.List (foldl')

type Memo = Map.IntMap Int

worth :: Int -> Memo -> (Int, Memo)
worth 0 memo = (0, memo)
worth n memo = case Map.lookup n memo of
  Just known -> (known, memo)
  Nothing -> case total id [n `div` k | k <- [2, 3, 5, 7]] memo of
    (changed, fuller) -> let best = max n changed in (best, Map.insert n best fuller)

total :: (Int -> Int) -> [Int] -> Memo -> (Int, Memo)
total weigh coins memo = foldl' add (0, memo) coins
  where
    add (so, before) coin = case worth coin before of
      (more, after) -> let both = so + weigh more in both `seq` after `seq` (both, after)

main :: IO ()
main = print (fst (total (`mod` 1000) [10 ^ 13 + i * 7777777777 | i <- [1 .. 40]] Map.empty))
