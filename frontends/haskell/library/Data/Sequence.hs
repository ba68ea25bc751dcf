-- Finite sequences. One is a balanced tree with no keys, so work at an end takes logarithmic time.
module Data.Sequence
  ( Seq, empty, singleton, (<|), (|>), (><), fromList, fromFunction, replicate, replicateM, iterateN, unfoldr
  , null, length, ViewL (..), viewl, ViewR (..), viewr, lookup, (!?), index, adjust, adjust', update, insertAt, deleteAt
  , take, drop, splitAt, takeWhileL, takeWhileR, dropWhileL, dropWhileR, spanl, breakl, filter, partition
  , elemIndexL, elemIndexR, findIndexL, findIndexR, sort, sortBy, sortOn, reverse, scanl, tails, inits
  , chunksOf, mapWithIndex, traverseWithIndex, foldlWithIndex, foldrWithIndex, foldMapWithIndex, zip, zipWith, zip3
  , zipWith3, unzip, intersperse, scanl1, scanr, scanr1, spanr, breakr, elemIndicesL, findIndicesL
  ) where

import Base (_readsApplied, _showsApplied, toList)
import Data.Internal.Search ()
import Data.Internal.Tree (Map (Tip))
import qualified Control.Monad as Monad
import qualified Data.Internal.Tree as Tree
import qualified Data.List as List

infixr 5 <|, ><, :<
infixl 5 |>, :>

newtype Seq a = Seq (Map () a) deriving (Eq, Ord, Functor, Foldable)

data ViewL a = EmptyL | a :< Seq a deriving (Eq, Ord, Show)
data ViewR a = EmptyR | Seq a :> a deriving (Eq, Ord, Show)

instance Show a => Show (Seq a) where
  showsPrec context items = _showsApplied "fromList" context (toList items)

instance Read a => Read (Seq a) where
  readsPrec = _readsApplied "fromList" fromList

instance Semigroup (Seq a) where
  (<>) = (><)

instance Monoid (Seq a) where
  mempty = empty

instance Traversable Seq where
  traverse f (Seq tree) = fmap Seq (traverse f tree)

instance Applicative Seq where
  pure = singleton
  (<*>) = Monad.ap

instance Monad Seq where
  items >>= f = foldMap f items

-- Making sequences

empty :: Seq a
empty = Seq Tip

singleton :: a -> Seq a
singleton x = Seq (Tree.singleton () x)

(<|) :: a -> Seq a -> Seq a
x <| Seq tree = Seq (Tree.link () x Tip tree)

(|>) :: Seq a -> a -> Seq a
Seq tree |> x = Seq (Tree.link () x tree Tip)

(><) :: Seq a -> Seq a -> Seq a
Seq front >< Seq back = Seq (Tree.append front back)

fromList :: [a] -> Seq a
fromList list = Seq (Tree.fromDistinctAscList [((), x) | x <- list])

fromFunction :: Int -> (Int -> a) -> Seq a
fromFunction n f = fromList (map f [0 .. count "Data.Sequence.fromFunction called with negative len" n - 1])

replicate :: Int -> a -> Seq a
replicate n x = fromList (List.replicate (count "replicate takes a nonnegative integer argument" n) x)

replicateM :: Applicative m => Int -> m a -> m (Seq a)
replicateM n m = sequenceA (replicate n m)

iterateN :: Int -> (a -> a) -> a -> Seq a
iterateN n f x = fromList (List.take (count "iterateN takes a nonnegative integer argument" n) (iterate f x))

count :: String -> Int -> Int
count message n = if n < 0 then errorWithoutStackTrace message else n

unfoldr :: (b -> Maybe (a, b)) -> b -> Seq a
unfoldr f seed = fromList (List.unfoldr f seed)

-- By position

null :: Seq a -> Bool
null items = length items == 0

length :: Seq a -> Int
length (Seq tree) = Tree.size tree

viewl :: Seq a -> ViewL a
viewl (Seq Tip) = EmptyL
viewl (Seq tree) = case Tree.findMin tree of (_, x) -> x :< Seq (Tree.deleteMin tree)

viewr :: Seq a -> ViewR a
viewr (Seq Tip) = EmptyR
viewr (Seq tree) = case Tree.findMax tree of (_, x) -> Seq (Tree.deleteMax tree) :> x

has :: Seq a -> Int -> Bool
has items i = 0 <= i && i < length items

lookup :: Int -> Seq a -> Maybe a
lookup i items@(Seq tree) = if has items i then case Tree.elemAt i tree of (_, x) -> Just x else Nothing

(!?) :: Seq a -> Int -> Maybe a
items !? i = lookup i items

index :: Seq a -> Int -> a
index items i =
  maybe (errorWithoutStackTrace ("index out of bounds in call to: Data.Sequence.index " ++ show i)) id (lookup i items)

alterAt :: (a -> Maybe a) -> Int -> Seq a -> Seq a
alterAt f i items@(Seq tree) = if has items i then Seq (Tree.updateAt (const f) i tree) else items

adjust, adjust' :: (a -> a) -> Int -> Seq a -> Seq a
adjust f = alterAt (Just . f)
adjust' f = alterAt (\x -> Just $! f x)

update, insertAt :: Int -> a -> Seq a -> Seq a
update i x = adjust (const x) i
insertAt i x (Seq tree) = Seq (Tree.link () x (Tree.take i tree) (Tree.drop i tree))

deleteAt, take, drop :: Int -> Seq a -> Seq a
deleteAt = alterAt (const Nothing)
take n (Seq tree) = Seq (Tree.take n tree)
drop n (Seq tree) = Seq (Tree.drop n tree)

splitAt :: Int -> Seq a -> (Seq a, Seq a)
splitAt n items = (take n items, drop n items)

tails, inits :: Seq a -> Seq (Seq a)
tails items = fromFunction (length items + 1) (`drop` items)
inits items = fromFunction (length items + 1) (`take` items)

chunksOf :: Int -> Seq a -> Seq (Seq a)
chunksOf n items
  | null items = empty
  | n <= 0 = errorWithoutStackTrace "chunksOf: A non-empty sequence can only be broken up into positively-sized chunks."
  | otherwise = fromList [take n (drop i items) | i <- [0, n .. length items - 1]]

-- Searching

findIndexL, findIndexR :: (a -> Bool) -> Seq a -> Maybe Int
findIndexL p items = List.findIndex p (toList items)
findIndexR p items = fmap (length items - 1 -) (List.findIndex p (foldl (flip (:)) [] items))

elemIndexL, elemIndexR :: Eq a => a -> Seq a -> Maybe Int
elemIndexL x = findIndexL (x ==)
elemIndexR x = findIndexR (x ==)

findIndicesL :: (a -> Bool) -> Seq a -> [Int]
findIndicesL p = List.findIndices p . toList

elemIndicesL :: Eq a => a -> Seq a -> [Int]
elemIndicesL x = findIndicesL (x ==)

spanl, breakl, spanr, breakr, partition :: (a -> Bool) -> Seq a -> (Seq a, Seq a)
spanl p = breakl (not . p)
breakl p items = splitAt (maybe (length items) id (findIndexL p items)) items
spanr p = breakr (not . p)
breakr p items = case splitAt (maybe 0 (+ 1) (findIndexR p items)) items of (front, back) -> (back, front)
partition p items = case List.partition p (toList items) of (yes, no) -> (fromList yes, fromList no)

takeWhileL, dropWhileL, takeWhileR, dropWhileR, filter :: (a -> Bool) -> Seq a -> Seq a
takeWhileL p = fst . spanl p
dropWhileL p = snd . spanl p
takeWhileR p = fst . spanr p
dropWhileR p = snd . spanr p
filter p = fromList . List.filter p . toList

-- As a list

sort :: Ord a => Seq a -> Seq a
sort = sortBy compare

sortBy :: (a -> a -> Ordering) -> Seq a -> Seq a
sortBy order = fromList . List.sortBy order . toList

sortOn :: Ord b => (a -> b) -> Seq a -> Seq a
sortOn f = fromList . List.sortOn f . toList

reverse :: Seq a -> Seq a
reverse = fromList . foldl (flip (:)) []

scanl :: (b -> a -> b) -> b -> Seq a -> Seq b
scanl f z = fromList . List.scanl f z . toList

scanr :: (a -> b -> b) -> b -> Seq a -> Seq b
scanr f z = fromList . List.scanr f z . toList

scanl1, scanr1 :: (a -> a -> a) -> Seq a -> Seq a
scanl1 f = fromList . List.scanl1 f . nonEmpty "scanl1"
scanr1 f = fromList . List.scanr1 f . nonEmpty "scanr1"

nonEmpty :: String -> Seq a -> [a]
nonEmpty name items =
  if null items then errorWithoutStackTrace (name ++ " takes a nonempty sequence as an argument") else toList items

intersperse :: a -> Seq a -> Seq a
intersperse separator = fromList . List.intersperse separator . toList

foldMapWithIndex :: Monoid m => (Int -> a -> m) -> Seq a -> m
foldMapWithIndex f = foldMap id . mapWithIndex f

mapWithIndex :: (Int -> a -> b) -> Seq a -> Seq b
mapWithIndex f = fromList . List.zipWith f [0 ..] . toList

traverseWithIndex :: Applicative f => (Int -> a -> f b) -> Seq a -> f (Seq b)
traverseWithIndex f = sequenceA . mapWithIndex f

foldlWithIndex :: (b -> Int -> a -> b) -> b -> Seq a -> b
foldlWithIndex f z = foldl (\done (i, x) -> f done i x) z . List.zip [0 ..] . toList

foldrWithIndex :: (Int -> a -> b -> b) -> b -> Seq a -> b
foldrWithIndex f z = foldr (uncurry f) z . List.zip [0 ..] . toList

zip :: Seq a -> Seq b -> Seq (a, b)
zip = zipWith (,)

zipWith :: (a -> b -> c) -> Seq a -> Seq b -> Seq c
zipWith f xs ys = fromList (List.zipWith f (toList xs) (toList ys))

zip3 :: Seq a -> Seq b -> Seq c -> Seq (a, b, c)
zip3 = zipWith3 (,,)

zipWith3 :: (a -> b -> c -> d) -> Seq a -> Seq b -> Seq c -> Seq d
zipWith3 f xs ys = zipWith id (zipWith f xs ys)

unzip :: Seq (a, b) -> (Seq a, Seq b)
unzip pairs = (fmap fst pairs, fmap snd pairs)
