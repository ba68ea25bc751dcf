{-# LANGUAGE GeneralizedNewtypeDeriving #-}
-- Overloading that cannot be specialized away, and instances that only look structural.
import Data.List (sort)
import Data.Monoid

data Nested a = Flat a | Deeper (Nested [a]) deriving (Eq, Ord, Show)

class Shape a where
  area :: a -> Int
  describe :: a -> String
  describe x = "area " ++ show (area x)
  scaled :: Num n => a -> n -> n
  scaled x n = fromIntegral (area x) * n

instance Shape Int where area = id
instance Shape a => Shape [a] where
  area = sum . map area
  describe xs = "many " ++ concatMap describe (take 1 xs)
instance (Shape a, Shape b) => Shape (a, b) where area (a, b) = area a + area b

grow :: (Shape a, Ord a) => Int -> a -> (String, Double, Bool)
grow 0 x = (describe x, scaled x 0.5, x == x && x <= x)
grow n x = if n `mod` 3 == 0 then grow (n - 1) (x, x) else grow (n - 1) [x]

-- Each calls the other at a larger type.
ping, pong :: (Monoid m, Show m) => Int -> m -> String
ping 0 m = show (m <> mempty <> m)
ping n m = pong (n - 1) (Just m)
pong n m = ping n (Dual m)

locally :: Int -> String
locally count = go count 'x'
  where
    go :: Show b => Int -> b -> String
    go 0 x = show x ++ tag x
    go n x = go (n - 1) (n, x)
    tag :: Show c => c -> String
    tag x = show (length (show x) + count)

-- A number that is only known at run time still has literals and patterns.
newtype Twice a = Twice a deriving (Eq, Num)

countdown :: (Eq n, Num n) => Int -> n -> Int
countdown _ 0 = 0
countdown _ (-1) = -1
countdown depth n = 1 + countdown (depth + 1) (Twice (n - 1))

-- Its equality is not that of its fields, so neither is that of a type that holds it.
newtype Clock = Clock Int deriving (Show, Num)
instance Eq Clock where Clock a == Clock b = a `mod` 12 == b `mod` 12
instance Ord Clock where compare (Clock a) (Clock b) = compare (a `mod` 12) (b `mod` 12)
data Diary = End | Page Entry Diary deriving (Eq, Ord)
data Entry = Entry Clock | Inside Diary deriving (Eq, Ord)

isNoon :: Clock -> Bool
isNoon 0 = True
isNoon _ = False

main :: IO ()
main = do
  let nested = iterate (\n -> Deeper (fmapNested (: []) n)) (Flat 'a')
      pair x = (x + 1, x * 2)
  print (nested !! 7, nested !! 7 == nested !! 7, nested !! 6 < nested !! 7)
  mapM_ (\n -> print (grow n (3 :: Int))) [0, 1, 4, 9]
  putStrLn (ping 5 "ab")
  putStrLn (locally 6)
  print (countdown 0 (9 :: Int), countdown 0 (7 :: Double), countdown 0 (-1 :: Integer))
  print (pair (1 :: Int), pair 1.5, pair (2 ^ 64))
  print (Page (Inside (Page (Entry 1) End)) End == Page (Inside (Page (Entry 13) End)) End)
  print (sort [(Clock 14, 'a'), (Clock 3, 'b'), (Clock 25, 'c')], map isNoon [0, 5, 12])
  let nan = 0 / 0 :: Double
  print (Just nan == Just nan, [nan] < [1], [nan] > [1], compare (1, nan) (1, 2))

fmapNested :: (a -> b) -> Nested a -> Nested b
fmapNested f (Flat x) = Flat (f x)
fmapNested f (Deeper rest) = Deeper (fmapNested (map f) rest)
