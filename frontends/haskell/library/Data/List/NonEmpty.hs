-- Lists that have a first element.
module Data.List.NonEmpty
  ( NonEmpty (..), nonEmpty, fromList, toList, singleton, cons, (<|), uncons, head, last, tail, init, length, (!!)
  , map, reverse, sort, sortBy, sortWith, nub, nubBy, insert, intersperse, iterate, repeat, cycle, unfoldr
  , scanl, scanr, scanl1, scanr1, inits, tails, take, drop, splitAt, takeWhile, dropWhile, span, break
  , filter, partition, group, groupBy, groupWith, groupAllWith, group1, groupBy1, isPrefixOf, zip, zipWith, unzip
  ) where

import Base (NonEmpty (..))
import Data.Function (on)
import qualified Data.Foldable as Foldable
import qualified Data.List as List

infixr 5 <|
infixl 9 !!

instance Semigroup (NonEmpty a) where
  (x :| xs) <> (y :| ys) = x :| (xs ++ y : ys)

instance Applicative NonEmpty where
  pure = singleton
  fs <*> xs = fs >>= \f -> map f xs

instance Monad NonEmpty where
  list >>= f = lazily (concatMap (toList . f) (toList list))

nonEmpty :: [a] -> Maybe (NonEmpty a)
nonEmpty [] = Nothing
nonEmpty (x : xs) = Just (x :| xs)

fromList, lazily :: [a] -> NonEmpty a
fromList (x : xs) = x :| xs
fromList [] = errorWithoutStackTrace "NonEmpty.fromList: empty list"
lazily list = List.head list :| List.tail list

toList, tail, init :: NonEmpty a -> [a]
toList ~(x :| xs) = x : xs
tail (_ :| xs) = xs
init list = List.init (toList list)

singleton, repeat :: a -> NonEmpty a
singleton x = x :| []
repeat x = x :| List.repeat x

cons, (<|), intersperse :: a -> NonEmpty a -> NonEmpty a
cons x list = x :| toList list
(<|) = cons
intersperse separator list = lazily (List.intersperse separator (toList list))

uncons :: NonEmpty a -> (a, Maybe (NonEmpty a))
uncons ~(x :| xs) = (x, nonEmpty xs)

head, last :: NonEmpty a -> a
head (x :| _) = x
last list = List.last (toList list)

length :: NonEmpty a -> Int
length (_ :| xs) = 1 + List.length xs

(!!) :: NonEmpty a -> Int -> a
list !! n = if n < 0 then errorWithoutStackTrace "NonEmpty.!! negative argument" else toList list List.!! n

map :: (a -> b) -> NonEmpty a -> NonEmpty b
map f ~(x :| xs) = f x :| List.map f xs

reverse, cycle :: NonEmpty a -> NonEmpty a
reverse = fromList . List.reverse . toList
cycle = fromList . List.cycle . toList

sort :: Ord a => NonEmpty a -> NonEmpty a
sort = sortBy compare

sortBy :: (a -> a -> Ordering) -> NonEmpty a -> NonEmpty a
sortBy order = fromList . List.sortBy order . toList

sortWith :: Ord b => (a -> b) -> NonEmpty a -> NonEmpty a
sortWith f = sortBy (compare `on` f)

nub :: Eq a => NonEmpty a -> NonEmpty a
nub = nubBy (==)

nubBy :: (a -> a -> Bool) -> NonEmpty a -> NonEmpty a
nubBy same = fromList . List.nubBy same . toList

insert :: (Foldable f, Ord a) => a -> f a -> NonEmpty a
insert x = fromList . List.insert x . Foldable.toList

iterate :: (a -> a) -> a -> NonEmpty a
iterate f = fromList . List.iterate f

unfoldr :: (a -> (b, Maybe a)) -> a -> NonEmpty b
unfoldr f seed = case f seed of (x, next) -> x :| maybe [] (toList . unfoldr f) next

scanl :: Foldable f => (b -> a -> b) -> b -> f a -> NonEmpty b
scanl f z = fromList . List.scanl f z . Foldable.toList

scanr :: Foldable f => (a -> b -> b) -> b -> f a -> NonEmpty b
scanr f z = fromList . List.scanr f z . Foldable.toList

scanl1, scanr1 :: (a -> a -> a) -> NonEmpty a -> NonEmpty a
scanl1 f = fromList . List.scanl1 f . toList
scanr1 f = fromList . List.scanr1 f . toList

inits, tails :: Foldable f => f a -> NonEmpty [a]
inits = fromList . List.inits . Foldable.toList
tails = fromList . List.tails . Foldable.toList

take, drop :: Int -> NonEmpty a -> [a]
take n = List.take n . toList
drop n = List.drop n . toList

splitAt :: Int -> NonEmpty a -> ([a], [a])
splitAt n = List.splitAt n . toList

takeWhile, dropWhile, filter :: (a -> Bool) -> NonEmpty a -> [a]
takeWhile p = List.takeWhile p . toList
dropWhile p = List.dropWhile p . toList
filter p = List.filter p . toList

span, break, partition :: (a -> Bool) -> NonEmpty a -> ([a], [a])
span p = List.span p . toList
break p = List.break p . toList
partition p = List.partition p . toList

group :: (Foldable f, Eq a) => f a -> [NonEmpty a]
group = groupBy (==)

groupBy :: Foldable f => (a -> a -> Bool) -> f a -> [NonEmpty a]
groupBy same = List.map fromList . List.groupBy same . Foldable.toList

groupWith :: (Foldable f, Eq b) => (a -> b) -> f a -> [NonEmpty a]
groupWith f = groupBy ((==) `on` f)

groupAllWith :: Ord b => (a -> b) -> [a] -> [NonEmpty a]
groupAllWith f = groupWith f . List.sortBy (compare `on` f)

group1 :: Eq a => NonEmpty a -> NonEmpty (NonEmpty a)
group1 = groupBy1 (==)

groupBy1 :: (a -> a -> Bool) -> NonEmpty a -> NonEmpty (NonEmpty a)
groupBy1 same = fromList . groupBy same

isPrefixOf :: Eq a => [a] -> NonEmpty a -> Bool
isPrefixOf prefix = List.isPrefixOf prefix . toList

zip :: NonEmpty a -> NonEmpty b -> NonEmpty (a, b)
zip = zipWith (,)

zipWith :: (a -> b -> c) -> NonEmpty a -> NonEmpty b -> NonEmpty c
zipWith f xs ys = fromList (List.zipWith f (toList xs) (toList ys))

unzip :: Functor f => f (a, b) -> (f a, f b)
unzip pairs = (fmap fst pairs, fmap snd pairs)
