-- Derived Eq, Ord and Enum, and Data.Ord.
import Data.List
import Data.Ord

data Suit = Clubs | Diamonds | Hearts | Spades deriving (Show, Eq, Ord, Enum)
data Card = Joker | Card Int Suit deriving (Show, Eq, Ord)

main = do
  print ([Clubs ..], [Spades, Hearts ..], [Clubs, Hearts ..], [Diamonds .. Hearts], succ Clubs, map fromEnum [Clubs, Spades])
  print ([False ..], [LT ..], [() ..], pred True)
  print (sort [Card 2 Spades, Joker, Card 2 Clubs, Card 1 Hearts], maximum [Joker, Card 0 Clubs])
  print (sortBy (comparing Down) [2, 3, 1], sortOn Down ["b", "ab", "c"], sortOn (\(a, b) -> (Down b, a)) (zip "abc" [1, 2, 2]))
  print (Down 1 < Down 2, compare (Down 1) (Down 2), Down 1 == Down 1, [x | Down x <- sort (map Down "hello")])
  print (max (Down 1) (Down 2), Just (Down (-1)), getDown (minimum [Down 1, Down 5]), Down (Down 1) < Down (Down 2))
  print (sortBy (flip (comparing snd)) (zip [1 ..] "abab"), maximumBy (comparing length) ["ab", "cd"], minimumBy (comparing abs) [1, -1])
  print ([1 ..] < [1, 3], (1, undefined :: Int) < (2, undefined), [1, 2] == 2 : undefined, Just undefined > (Nothing :: Maybe Int))
  print ([1 .. 100000] == [1 .. 100000], compare [1 .. 100000] [1 .. 99999], max "a" "B", min [] [1], max (1, 'a') (1, 'b'))
