-- The cases that the machine does in fewer instructions, each beside one that it leaves to the general code.
import Data.Array

data Colour = Red | Green | Blue deriving (Eq, Ord, Show, Enum, Bounded, Ix)

-- Wide tail calls whose arguments stay, shift, repeat, and change places in cycles.
shuffle :: Int -> Int -> Int -> Int -> Int -> Int -> Int -> Int -> [Int]
shuffle n a b c d e f g = case n of
  0 -> [a, b, c, d, e, f, g]
  1 -> shuffle 0 b a d e c f g
  2 -> shuffle 1 g a b c d e f
  3 -> shuffle 2 b c d e f g (a + 10)
  4 -> shuffle 3 b a a d f e 9
  _ -> shuffle (n - 1) n a b c d e f

widen :: Int -> Int -> [Int]
widen a b = shuffle b a b 1 2 a 3 4

-- Its rules are tail calls that add and subtract, here past the small integers in both directions.
walk :: Int -> Integer -> Integer -> Int -> (Integer, Integer)
walk state up down left = turn state (40 :: Int)
  where
    turn s 0 = continue s (up + 3) (down - 5) left
    turn s n = turn ((s * 3 + 1) `mod` 7) (n - 1)

continue :: Int -> Integer -> Integer -> Int -> (Integer, Integer)
continue state up down left
  | left == 0 = (up, down)
  | otherwise = up `seq` down `seq` walk state up down (left - 1)

evaluated :: [a] -> [a]
evaluated xs = length xs `seq` xs

main :: IO ()
main = do
  mapM_ (\n -> print (shuffle n 1 2 3 4 5 6 7, widen 8 n)) [0 .. 7]
  print (walk 1 (2 ^ 62 - 9000) (20000 - 2 ^ 62) 5000)
  print (listArray (1, 3 :: Int) (evaluated "abcde"), listArray (1, 0 :: Int) undefined :: Array Int Int)
  print (listArray (1, 5 :: Int) (evaluated [1, undefined, 3 :: Int]) ! 3, listArray (0, 1 :: Int) ('a' : 'b' : undefined))
  print [listArray (-2, 2 :: Int) "abcde" ! i | i <- [-2 .. 2]]
  print [listArray (('a', -1), ('c', 0 :: Int)) [1 :: Int ..] ! (c, i) | c <- "abc", i <- [-1, 0]]
  print [listArray ((0, 1, 2), (1, 2, 4)) [1 :: Int ..] ! i | i <- range ((0, 1, 3), (1, 2, 4) :: (Int, Int, Int))]
  print [listArray ((Red, 0), (Blue, 1 :: Int)) [1 :: Int ..] ! (c, length [c]) | c <- [Red ..]]
  print (listArray (2 ^ 70, 2 ^ 70 + 2 :: Integer) "abc" ! (2 ^ 70 + 1))
