-- Sets of Int: those of Data.Set, as a type of their own.
module Data.IntSet (module Data.IntSet, IntSet, Key) where

import Data.Internal.Search (IntSet (..), Key)
import qualified Base
import qualified Data.Set as Set

infixl 9 \\

empty :: IntSet
empty = IntSet Set.empty

singleton :: Int -> IntSet
singleton x = IntSet (Set.singleton x)

fromList, fromAscList, fromDistinctAscList :: [Int] -> IntSet
fromList list = IntSet (Set.fromList list)
fromAscList list = IntSet (Set.fromAscList list)
fromDistinctAscList list = IntSet (Set.fromDistinctAscList list)

insert, delete :: Int -> IntSet -> IntSet
insert x (IntSet s) = IntSet (Set.insert x s)
delete x (IntSet s) = IntSet (Set.delete x s)

alterF :: Functor f => (Bool -> f Bool) -> Int -> IntSet -> f IntSet
alterF f x (IntSet s) = fmap IntSet (Set.alterF f x s)

member, notMember :: Int -> IntSet -> Bool
member x (IntSet s) = Set.member x s
notMember x (IntSet s) = Set.notMember x s

lookupLT, lookupLE, lookupGT :: Int -> IntSet -> Maybe Int
lookupLT x (IntSet s) = Set.lookupLT x s
lookupLE x (IntSet s) = Set.lookupLE x s
lookupGT x (IntSet s) = Set.lookupGT x s

lookupGE :: Int -> IntSet -> Maybe Int
lookupGE x (IntSet s) = Set.lookupGE x s

union, difference, (\\) :: IntSet -> IntSet -> IntSet
union (IntSet s) (IntSet s') = IntSet (Set.union s s')
difference (IntSet s) (IntSet s') = IntSet (Set.difference s s')
(\\) (IntSet s) (IntSet s') = IntSet ((Set.\\) s s')

intersection :: IntSet -> IntSet -> IntSet
intersection (IntSet s) (IntSet s') = IntSet (Set.intersection s s')

unions :: Foldable f => f IntSet -> IntSet
unions sets = Base.foldl' union empty sets

isSubsetOf, isProperSubsetOf, disjoint :: IntSet -> IntSet -> Bool
isSubsetOf (IntSet s) (IntSet s') = Set.isSubsetOf s s'
isProperSubsetOf (IntSet s) (IntSet s') = Set.isProperSubsetOf s s'
disjoint (IntSet s) (IntSet s') = Set.disjoint s s'

null :: IntSet -> Bool
null (IntSet s) = Set.null s

size, findMin, findMax :: IntSet -> Int
size (IntSet s) = Set.size s
findMin (IntSet s) = Set.findMin s
findMax (IntSet s) = Set.findMax s

map, mapMonotonic :: (Int -> Int) -> IntSet -> IntSet
map f (IntSet s) = IntSet (Set.map f s)
mapMonotonic f (IntSet s) = IntSet (Set.mapMonotonic f s)

foldr, foldr', fold :: (Int -> b -> b) -> b -> IntSet -> b
foldr f x (IntSet s) = Set.foldr f x s
foldr' f x (IntSet s) = Set.foldr' f x s
fold f x (IntSet s) = Set.fold f x s

foldl, foldl' :: (b -> Int -> b) -> b -> IntSet -> b
foldl f x (IntSet s) = Set.foldl f x s
foldl' f x (IntSet s) = Set.foldl' f x s

toList, toAscList, elems :: IntSet -> [Int]
toList (IntSet s) = Set.toList s
toAscList (IntSet s) = Set.toAscList s
elems (IntSet s) = Set.elems s

toDescList :: IntSet -> [Int]
toDescList (IntSet s) = Set.toDescList s

filter :: (Int -> Bool) -> IntSet -> IntSet
filter f (IntSet s) = IntSet (Set.filter f s)

partition :: (Int -> Bool) -> IntSet -> (IntSet, IntSet)
partition f (IntSet s) = case Set.partition f s of (a, b) -> (IntSet a, IntSet b)

split :: Int -> IntSet -> (IntSet, IntSet)
split x (IntSet s) = case Set.split x s of (a, b) -> (IntSet a, IntSet b)

splitMember :: Int -> IntSet -> (IntSet, Bool, IntSet)
splitMember x (IntSet s) = case Set.splitMember x s of (a, b, c) -> (IntSet a, b, IntSet c)

splitRoot :: IntSet -> [IntSet]
splitRoot (IntSet s) = fmap IntSet (Set.splitRoot s)

deleteMin, deleteMax :: IntSet -> IntSet
deleteMin (IntSet s) = IntSet (Set.deleteMin s)
deleteMax (IntSet s) = IntSet (Set.deleteMax s)

minView, maxView :: IntSet -> Maybe (Int, IntSet)
minView (IntSet s) = fmap (fmap IntSet) (Set.minView s)
maxView (IntSet s) = fmap (fmap IntSet) (Set.maxView s)

deleteFindMin, deleteFindMax :: IntSet -> (Int, IntSet)
deleteFindMin (IntSet s) = fmap IntSet (Set.deleteFindMin s)
deleteFindMax (IntSet s) = fmap IntSet (Set.deleteFindMax s)
