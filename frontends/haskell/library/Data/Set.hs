-- Finite sets. A set is a map whose values are ().
module Data.Set (module Data.Set, Set) where

import Data.Internal.Search (Set (..), firstOfRuns, setOf)
import qualified Base
import qualified Data.Map.Lazy as Map

infixl 9 \\

-- Making sets

empty :: Set a
empty = Set Map.empty

singleton :: a -> Set a
singleton x = Set (Map.singleton x ())

fromList :: Ord a => [a] -> Set a
fromList = setOf

fromAscList, fromDescList :: Eq a => [a] -> Set a
fromAscList list = fromDistinctAscList (firstOfRuns list)
fromDescList list = fromDistinctDescList (firstOfRuns list)

fromDistinctAscList, fromDistinctDescList :: [a] -> Set a
fromDistinctAscList list = Set (Map.fromDistinctAscList [(x, ()) | x <- list])
fromDistinctDescList list = fromDistinctAscList (reverse list)

powerSet :: Set a -> Set (Set a)
powerSet set = fromDistinctAscList (Base.map fromDistinctAscList ([] : foldr with [] set))
  where
    with x later = Base.map (x :) ([] : later) ++ later

cartesianProduct :: Set a -> Set b -> Set (a, b)
cartesianProduct xs ys = fromDistinctAscList [(x, y) | x <- toList xs, y <- toList ys]

disjointUnion :: Set a -> Set b -> Set (Either a b)
disjointUnion xs ys = fromDistinctAscList (Base.map Left (toList xs) ++ Base.map Right (toList ys))

-- One element

insert, delete :: Ord a => a -> Set a -> Set a
insert x (Set tree) = Set (Map.insert x () tree)
delete x (Set tree) = Set (Map.delete x tree)

alterF :: (Ord a, Functor f) => (Bool -> f Bool) -> a -> Set a -> f (Set a)
alterF f x set = fmap settle (f isIn)
  where
    isIn = member x set
    settle stays = if stays == isIn then set else if stays then insert x set else delete x set

member, notMember :: Ord a => a -> Set a -> Bool
member x (Set tree) = Map.member x tree
notMember x set = not (member x set)

lookupLT, lookupLE, lookupGT, lookupGE :: Ord a => a -> Set a -> Maybe a
lookupLT x (Set tree) = fmap fst (Map.lookupLT x tree)
lookupLE x (Set tree) = fmap fst (Map.lookupLE x tree)
lookupGT x (Set tree) = fmap fst (Map.lookupGT x tree)
lookupGE x (Set tree) = fmap fst (Map.lookupGE x tree)

-- Two sets

union, difference, (\\), intersection :: Ord a => Set a -> Set a -> Set a
union (Set first) (Set second) = Set (Map.union first second)
difference (Set first) (Set second) = Set (Map.difference first second)
first \\ second = difference first second
intersection (Set first) (Set second) = Set (Map.intersection first second)

unions :: (Foldable f, Ord a) => f (Set a) -> Set a
unions sets = Base.foldl' union empty sets

isSubsetOf, isProperSubsetOf, disjoint :: Ord a => Set a -> Set a -> Bool
isSubsetOf part whole = size part <= size whole && all (`member` whole) part
isProperSubsetOf part whole = size part < size whole && isSubsetOf part whole
disjoint (Set first) (Set second) = Map.disjoint first second

-- Every element

null :: Set a -> Bool
null (Set tree) = Map.null tree

size :: Set a -> Int
size (Set tree) = Map.size tree

map :: Ord b => (a -> b) -> Set a -> Set b
map f set = fromList (Base.map f (toList set))

mapMonotonic :: (a -> b) -> Set a -> Set b
mapMonotonic f (Set tree) = Set (Map.mapKeysMonotonic f tree)

foldr, foldr', fold :: (a -> b -> b) -> b -> Set a -> b
foldr = Base.foldr
foldr' = Base.foldr'
fold = Base.foldr

foldl, foldl' :: (b -> a -> b) -> b -> Set a -> b
foldl = Base.foldl
foldl' = Base.foldl'

toList, toAscList, elems, toDescList :: Set a -> [a]
toList = Base.toList
toAscList = Base.toList
elems = Base.toList
toDescList set = foldl (flip (:)) [] set

valid :: Ord a => Set a -> Bool
valid (Set tree) = Map.valid tree

-- Parts

filter, takeWhileAntitone, dropWhileAntitone :: (a -> Bool) -> Set a -> Set a
filter p (Set tree) = Set (Map.filterWithKey (\x _ -> p x) tree)
takeWhileAntitone p (Set tree) = Set (Map.takeWhileAntitone p tree)
dropWhileAntitone p (Set tree) = Set (Map.dropWhileAntitone p tree)

partition, spanAntitone :: (a -> Bool) -> Set a -> (Set a, Set a)
partition p (Set tree) = case Map.partitionWithKey (\x _ -> p x) tree of (yes, no) -> (Set yes, Set no)
spanAntitone p (Set tree) = case Map.spanAntitone p tree of (front, back) -> (Set front, Set back)

split :: Ord a => a -> Set a -> (Set a, Set a)
split x (Set tree) = case Map.split x tree of (below, above) -> (Set below, Set above)

splitMember :: Ord a => a -> Set a -> (Set a, Bool, Set a)
splitMember x (Set tree) = case Map.splitLookup x tree of
  (below, found, above) -> (Set below, found == Just (), Set above)

splitRoot :: Set a -> [Set a]
splitRoot (Set tree) = Base.map Set (Map.splitRoot tree)

-- By position

lookupIndex :: Ord a => a -> Set a -> Maybe Int
lookupIndex x (Set tree) = Map.lookupIndex x tree

findIndex :: Ord a => a -> Set a -> Int
findIndex x set = maybe (errorWithoutStackTrace "Set.findIndex: element is not in the set") id (lookupIndex x set)

elemAt :: Int -> Set a -> a
elemAt i (Set tree)
  | i < 0 || i >= Map.size tree = errorWithoutStackTrace "Set.elemAt: index out of range"
  | otherwise = fst (Map.elemAt i tree)

deleteAt, take, drop :: Int -> Set a -> Set a
deleteAt i (Set tree)
  | i < 0 || i >= Map.size tree = errorWithoutStackTrace "Set.deleteAt: index out of range"
  | otherwise = Set (Map.deleteAt i tree)
take i (Set tree) = Set (Map.take i tree)
drop i (Set tree) = Set (Map.drop i tree)

splitAt :: Int -> Set a -> (Set a, Set a)
splitAt i (Set tree) = case Map.splitAt i tree of (front, back) -> (Set front, Set back)

-- The ends

findMin, findMax :: Set a -> a
findMin set = maybe (errorWithoutStackTrace "Set.findMin: empty set has no minimal element") id (lookupMin set)
findMax set = maybe (errorWithoutStackTrace "Set.findMax: empty set has no maximal element") id (lookupMax set)

lookupMin, lookupMax :: Set a -> Maybe a
lookupMin (Set tree) = fmap fst (Map.lookupMin tree)
lookupMax (Set tree) = fmap fst (Map.lookupMax tree)

deleteMin, deleteMax :: Set a -> Set a
deleteMin (Set tree) = Set (Map.deleteMin tree)
deleteMax (Set tree) = Set (Map.deleteMax tree)

minView, maxView :: Set a -> Maybe (a, Set a)
minView (Set tree) = fmap (\((x, _), rest) -> (x, Set rest)) (Map.minViewWithKey tree)
maxView (Set tree) = fmap (\((x, _), rest) -> (x, Set rest)) (Map.maxViewWithKey tree)

deleteFindMin, deleteFindMax :: Set a -> (a, Set a)
deleteFindMin set = case minView set of
  Just view -> view
  Nothing -> (errorWithoutStackTrace "Set.deleteFindMin: can not return the minimal element of an empty set", set)
deleteFindMax set = case maxView set of
  Just view -> view
  Nothing -> (errorWithoutStackTrace "Set.deleteFindMax: can not return the maximal element of an empty set", set)
