-- Data.Array with every kind of index.
import Data.Array
import Data.List (foldl')

data Colour = Red | Green | Blue deriving (Show, Eq, Ord, Enum, Bounded, Ix)

knapsack :: [(Int, Int)] -> Int -> Int
knapsack items limit = best ! (length items, limit)
  where
    best = array ((0, 0), (length items, limit)) [((i, w), cell i w) | i <- [0 .. length items], w <- [0 .. limit]]
    cell 0 _ = 0
    cell i w
      | weight > w = best ! (i - 1, w)
      | otherwise = max (best ! (i - 1, w)) (value + best ! (i - 1, w - weight))
      where (weight, value) = items !! (i - 1)

sieve :: Int -> [Int]
sieve n = [i | (i, True) <- assocs (accumArray (\_ b -> b) True (2, n) [(m, False) | i <- [2 .. n], m <- [i * i, i * i + i .. n]])]

main = do
  let a = listArray (1, 3) [10, 20, 30] :: Array Int Int
  print (a, Just a, bounds a, indices a, elems a, assocs a)
  print (a // [(2, 0), (2, 1)], a, accum (-) a [(1, 1), (3, 2), (1, 3)], ixmap (0, 1) (+ 2) a)
  print (sum a, length a, maximum a, elem 20 a, foldr (:) [] a, foldl (flip (:)) [] a, null a, concatMap show a)
  mapM_ print a
  print (accumArray (flip (:)) [] (0, 2) [(0, 1), (2, 2), (0, 3)] :: Array Int [Int])
  print (accumArray (+) 0 ('a', 'e') [(c, 1) | c <- "abacadae"])
  print (listArray (Red, Blue) "rgb", listArray (False, True) [0, 1] ! True, listArray ((), ()) "u")
  print (listArray ((0, 'a'), (1, 'b')) [1 ..], listArray ((0, 0, 0), (1, 1, 2)) [0 ..] ! (1, 0, 2))
  print (listArray (((0, 0), 0), ((1, 1), 1)) [0 ..] ! ((1, 0), 1), listArray (-2, -1) [-1, -2])
  print (listArray (1, 0) [] :: Array Int Int, listArray (10 ^ 20, 10 ^ 20 + 1) "ab" ! (10 ^ 20 + 1))
  print (range ((0, 0), (1, 2)), range (Red, Green), inRange ((0, 0), (2, 2)) (1, 3), index ((1, 1), (3, 3)) (2, 3))
  print (rangeSize (3, 1), rangeSize ((0, 0), (2, 3)), rangeSize ((2, 2), (0, 0)), inRange ('a', 'z') 'q')
  print (a == a // [], a == a // [(1, 0)], compare a (a // [(3, 31)]), a == listArray (0, 2) [10, 20, 30])
  print (compare a (listArray (1, 2) [11, 0]), compare a (listArray (1, 2) [10, 20]), compare a (listArray (0, 3) [1 ..]))
  print (array (1, 2) [(1, 'a')] ! 1, bounds (listArray (0, 5) (repeat undefined)), array (1, 1) [(1, 'a'), (1, 'b')])
  print (knapsack [(12, 4), (2, 2), (1, 1), (1, 2), (4, 10)] 15, sieve 60)
  print (elems (foldl' (\t i -> t // [(i `mod` 3 + 1, i)]) a [1 .. 100]), listArray (0, 1) [a, a] ! 1 ! 2)
