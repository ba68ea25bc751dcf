{-# LANGUAGE ScopedTypeVariables #-}
{-# OPTIONS_GHC -w #-}
-- Everything about types is read and dropped; the program's own names hide the library's.
module Main where

import Prelude hiding (Maybe (..), Either (..), Word, map, filter, (++), foldr, maybe)
import qualified Prelude as P
import Data.List ()

data Maybe a = Just a | Nothing deriving (Show, Eq, Ord)
data Either a b = Left a | Right b deriving Show
data Void
data Rose a = Rose a [Rose a] deriving (Show)
data Fix f = In (f (Fix f))
data Function a b = Function (a -> b) [(a, b)] ()
data List a = Nil | a `Cons` (List a) deriving (Show)
data Pair a b = !a :*: !b deriving (Eq, Show)
newtype State s a = State (s -> (a, s))
type Word = String
type Table k v = [(k, v)]

map :: forall a b. (a -> b) -> [a] -> [b]
map f = foldr (\x -> (f x :)) []
{-# INLINE map #-}

foldr :: (a -> b -> b) -> b -> [a] -> b
foldr f z = go
  where
    go [] = z
    go (x : xs) = x `f` go xs

infixl 5 ++
(++), plus :: (Num a, Eq a) => a -> a -> a
(++) = (-)
plus = (+)

sort, insert :: Word
sort = "own"
insert = "names"

label (Rose _ ts) = State $ \n ->
  let step (done, k) t = let State run = label t; (t', k') = run k in (done P.++ [t'], k')
      (ts', m) = foldl step ([], n + 1) ts
  in (Rose n ts', m)

main :: IO ()
main = do
  print (Just 1 < Nothing, [Left 1, Right "r"], 10 ++ 2 ++ 3, plus (1 :: Int) 2, P.Just 1 < P.Nothing)
  print (map (+ 1) ([1, 2] :: [Integer]), unwords [sort, insert], 1 `Cons` (2 `Cons` Nil), (-1) :*: Just 'x')
  let State run = label (Rose 'a' [Rose 'b' [Rose 'c' []], Rose 'd' []])
      total :: Table Char Int -> Int
      total = sum . map snd
      print' x = print x
      as = 1; hiding = 2; qualified = 3; forall = 4; _unused = 5
  print' (run 0, total [('a', 1)], [as, hiding, qualified, forall, _unused], (\x -> x :: Int) 1)
