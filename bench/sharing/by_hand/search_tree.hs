-- A map from each sublist to its cost, passed along.
import Data.List (foldl')
import qualified Data.Map.Strict as Map

type Memo = Map.Map [Int] Int

cost :: [Int] -> Memo -> (Int, Memo)
cost [] memo = (0, memo)
cost weights memo = case Map.lookup weights memo of
  Just known -> (known, memo)
  Nothing -> let (best, fuller) = foldl' root (maxBound, memo) [0 .. length weights - 1]
                 total = sum weights + best
             in (total, Map.insert weights total fuller)
  where
    root (best, before) k =
      let (left, between) = cost (take k weights) before
          (right, after) = cost (drop (k + 1) weights) between
          least = min best (left + right)
      in least `seq` after `seq` (least, after)

main :: IO ()
main = print (fst (cost [1 + i * i * 7919 `mod` 1009 | i <- [1 .. 90]] Map.empty))
