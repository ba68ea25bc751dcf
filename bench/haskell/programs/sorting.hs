-- Quicksort, merge sort, insertion sort and the library's sort, on pseudo-random numbers.
import Data.List (foldl', sort)

randoms :: Int -> Int -> [Int]
randoms _ 0 = []
randoms x n = x `seq` (x : randoms ((x * 171 + 11) `mod` 10000019) (n - 1))

quicksort :: [Int] -> [Int]
quicksort [] = []
quicksort (x : xs) = quicksort [y | y <- xs, y < x] ++ x : quicksort [y | y <- xs, y >= x]

mergesort :: [Int] -> [Int]
mergesort [] = []
mergesort [x] = [x]
mergesort xs = merge (mergesort front) (mergesort back)
  where
    (front, back) = splitAt (length xs `div` 2) xs
    merge [] bs = bs
    merge as [] = as
    merge (a : as) (b : bs)
      | a <= b = a : merge as (b : bs)
      | otherwise = b : merge (a : as) bs

insertionSort :: [Int] -> [Int]
insertionSort = foldr insert []
  where
    insert x (y : ys) | y < x = y : insert x ys
    insert x ys = x : ys

checksum :: [Int] -> Int
checksum = foldl' (\h x -> (h * 31 + x) `mod` 1000003) 0

main :: IO ()
main = mapM_ (print . checksum)
  [quicksort (randoms 1 60000), mergesort (randoms 2 60000), insertionSort (randoms 3 2500), sort (randoms 4 60000)]
