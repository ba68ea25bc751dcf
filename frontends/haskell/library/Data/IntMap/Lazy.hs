-- Maps from Int: those of Data.Map.Lazy, as a type of their own.
module Data.IntMap.Lazy (module Data.IntMap.Lazy, IntMap, Key) where

import Data.Internal.Search (IntMap (..), IntSet (..), Key)
import qualified Base
import qualified Data.Map.Lazy as Map

infixl 9 !, !?, \\

empty :: IntMap a
empty = IntMap Map.empty

singleton :: Key -> a -> IntMap a
singleton k x = IntMap (Map.singleton k x)

fromSet :: (Key -> a) -> IntSet -> IntMap a
fromSet f (IntSet s) = IntMap (Map.fromSet f s)

fromList, fromAscList, fromDistinctAscList :: [(Key, a)] -> IntMap a
fromList list = IntMap (Map.fromList list)
fromAscList list = IntMap (Map.fromAscList list)
fromDistinctAscList list = IntMap (Map.fromDistinctAscList list)

fromListWith, fromAscListWith :: (a -> a -> a) -> [(Key, a)] -> IntMap a
fromListWith f list = IntMap (Map.fromListWith f list)
fromAscListWith f list = IntMap (Map.fromAscListWith f list)

fromListWithKey, fromAscListWithKey :: (Key -> a -> a -> a) -> [(Key, a)] -> IntMap a
fromListWithKey f list = IntMap (Map.fromListWithKey f list)
fromAscListWithKey f list = IntMap (Map.fromAscListWithKey f list)

insert :: Key -> a -> IntMap a -> IntMap a
insert k x (IntMap m) = IntMap (Map.insert k x m)

insertWith :: (a -> a -> a) -> Key -> a -> IntMap a -> IntMap a
insertWith f k x (IntMap m) = IntMap (Map.insertWith f k x m)

insertWithKey :: (Key -> a -> a -> a) -> Key -> a -> IntMap a -> IntMap a
insertWithKey f k x (IntMap m) = IntMap (Map.insertWithKey f k x m)

insertLookupWithKey :: (Key -> a -> a -> a) -> Key -> a -> IntMap a -> (Maybe a, IntMap a)
insertLookupWithKey f k x (IntMap m) = fmap IntMap (Map.insertLookupWithKey f k x m)

delete :: Key -> IntMap a -> IntMap a
delete k (IntMap m) = IntMap (Map.delete k m)

deleteMin, deleteMax :: IntMap a -> IntMap a
deleteMin (IntMap m) = IntMap (Map.deleteMin m)
deleteMax (IntMap m) = IntMap (Map.deleteMax m)

adjust :: (a -> a) -> Key -> IntMap a -> IntMap a
adjust f k (IntMap m) = IntMap (Map.adjust f k m)

adjustWithKey :: (Key -> a -> a) -> Key -> IntMap a -> IntMap a
adjustWithKey f k (IntMap m) = IntMap (Map.adjustWithKey f k m)

update :: (a -> Maybe a) -> Key -> IntMap a -> IntMap a
update f k (IntMap m) = IntMap (Map.update f k m)

updateWithKey :: (Key -> a -> Maybe a) -> Key -> IntMap a -> IntMap a
updateWithKey f k (IntMap m) = IntMap (Map.updateWithKey f k m)

updateLookupWithKey :: (Key -> a -> Maybe a) -> Key -> IntMap a -> (Maybe a, IntMap a)
updateLookupWithKey f k m = let !new = updateWithKey f k m in (lookup k m, new)

alter :: (Maybe a -> Maybe a) -> Key -> IntMap a -> IntMap a
alter f k (IntMap m) = IntMap (Map.alter f k m)

alterF :: Functor f => (Maybe a -> f (Maybe a)) -> Key -> IntMap a -> f (IntMap a)
alterF f k (IntMap m) = fmap IntMap (Map.alterF f k m)

null :: IntMap a -> Bool
null (IntMap m) = Map.null m

size :: IntMap a -> Int
size (IntMap m) = Map.size m

(!) :: IntMap a -> Key -> a
m ! k = findWithDefault (errorWithoutStackTrace ("IntMap.!: key " ++ shows k " is not an element of the map")) k m

(!?) :: IntMap a -> Key -> Maybe a
(!?) (IntMap m) k = (Map.!?) m k

lookup :: Key -> IntMap a -> Maybe a
lookup k (IntMap m) = Map.lookup k m

findWithDefault :: a -> Key -> IntMap a -> a
findWithDefault x k (IntMap m) = Map.findWithDefault x k m

member, notMember :: Key -> IntMap a -> Bool
member k (IntMap m) = Map.member k m
notMember k (IntMap m) = Map.notMember k m

lookupLT, lookupLE, lookupGT :: Key -> IntMap a -> Maybe (Key, a)
lookupLT k (IntMap m) = Map.lookupLT k m
lookupLE k (IntMap m) = Map.lookupLE k m
lookupGT k (IntMap m) = Map.lookupGT k m

lookupGE :: Key -> IntMap a -> Maybe (Key, a)
lookupGE k (IntMap m) = Map.lookupGE k m

union :: IntMap a -> IntMap a -> IntMap a
union (IntMap m) (IntMap m') = IntMap (Map.union m m')

unionWith :: (a -> a -> a) -> IntMap a -> IntMap a -> IntMap a
unionWith f (IntMap m) (IntMap m') = IntMap (Map.unionWith f m m')

unionWithKey :: (Key -> a -> a -> a) -> IntMap a -> IntMap a -> IntMap a
unionWithKey f (IntMap m) (IntMap m') = IntMap (Map.unionWithKey f m m')

unions :: Foldable f => f (IntMap a) -> IntMap a
unions maps = Base.foldl' union empty maps

unionsWith :: Foldable f => (a -> a -> a) -> f (IntMap a) -> IntMap a
unionsWith f maps = Base.foldl' (unionWith f) empty maps

difference, (\\), intersection :: IntMap a -> IntMap b -> IntMap a
difference (IntMap m) (IntMap m') = IntMap (Map.difference m m')
(\\) (IntMap m) (IntMap m') = IntMap ((Map.\\) m m')
intersection (IntMap m) (IntMap m') = IntMap (Map.intersection m m')

differenceWith :: (a -> b -> Maybe a) -> IntMap a -> IntMap b -> IntMap a
differenceWith f (IntMap m) (IntMap m') = IntMap (Map.differenceWith f m m')

differenceWithKey :: (Key -> a -> b -> Maybe a) -> IntMap a -> IntMap b -> IntMap a
differenceWithKey f (IntMap m) (IntMap m') = IntMap (Map.differenceWithKey f m m')

intersectionWith :: (a -> b -> c) -> IntMap a -> IntMap b -> IntMap c
intersectionWith f (IntMap m) (IntMap m') = IntMap (Map.intersectionWith f m m')

intersectionWithKey :: (Key -> a -> b -> c) -> IntMap a -> IntMap b -> IntMap c
intersectionWithKey f (IntMap m) (IntMap m') = IntMap (Map.intersectionWithKey f m m')

mergeWithKey ::
  (Key -> a -> b -> Maybe c) -> (IntMap a -> IntMap c) -> (IntMap b -> IntMap c)
  -> IntMap a -> IntMap b -> IntMap c
mergeWithKey f first second (IntMap m) (IntMap m') = IntMap (Map.mergeWithKey f (inside first) (inside second) m m')
  where
    inside g part = case g (IntMap part) of IntMap result -> result

restrictKeys, withoutKeys :: IntMap a -> IntSet -> IntMap a
restrictKeys (IntMap m) (IntSet s) = IntMap (Map.restrictKeys m s)
withoutKeys (IntMap m) (IntSet s) = IntMap (Map.withoutKeys m s)

disjoint :: IntMap a -> IntMap b -> Bool
disjoint (IntMap m) (IntMap m') = Map.disjoint m m'

compose :: IntMap a -> IntMap Key -> IntMap a
compose (IntMap m) (IntMap m') = IntMap (Map.compose m m')

isSubmapOf, isProperSubmapOf :: Eq a => IntMap a -> IntMap a -> Bool
isSubmapOf (IntMap m) (IntMap m') = Map.isSubmapOf m m'
isProperSubmapOf (IntMap m) (IntMap m') = Map.isProperSubmapOf m m'

isSubmapOfBy, isProperSubmapOfBy :: (a -> b -> Bool) -> IntMap a -> IntMap b -> Bool
isSubmapOfBy f (IntMap m) (IntMap m') = Map.isSubmapOfBy f m m'
isProperSubmapOfBy f (IntMap m) (IntMap m') = Map.isProperSubmapOfBy f m m'

map :: (a -> b) -> IntMap a -> IntMap b
map f (IntMap m) = IntMap (Map.map f m)

mapWithKey :: (Key -> a -> b) -> IntMap a -> IntMap b
mapWithKey f (IntMap m) = IntMap (Map.mapWithKey f m)

traverseWithKey :: Applicative f => (Key -> a -> f b) -> IntMap a -> f (IntMap b)
traverseWithKey f (IntMap m) = fmap IntMap (Map.traverseWithKey f m)

traverseMaybeWithKey :: Applicative f => (Key -> a -> f (Maybe b)) -> IntMap a -> f (IntMap b)
traverseMaybeWithKey f (IntMap m) = fmap IntMap (Map.traverseMaybeWithKey f m)

mapAccum :: (s -> a -> (s, b)) -> s -> IntMap a -> (s, IntMap b)
mapAccum f x (IntMap m) = fmap IntMap (Map.mapAccum f x m)

mapAccumWithKey, mapAccumRWithKey :: (s -> Key -> a -> (s, b)) -> s -> IntMap a -> (s, IntMap b)
mapAccumWithKey f x (IntMap m) = fmap IntMap (Map.mapAccumWithKey f x m)
mapAccumRWithKey f x (IntMap m) = fmap IntMap (Map.mapAccumRWithKey f x m)

mapKeys, mapKeysMonotonic :: (Key -> Key) -> IntMap a -> IntMap a
mapKeys f (IntMap m) = IntMap (Map.mapKeys f m)
mapKeysMonotonic f (IntMap m) = IntMap (Map.mapKeysMonotonic f m)

mapKeysWith :: (a -> a -> a) -> (Key -> Key) -> IntMap a -> IntMap a
mapKeysWith f f' (IntMap m) = IntMap (Map.mapKeysWith f f' m)

foldr, foldr' :: (a -> b -> b) -> b -> IntMap a -> b
foldr f x (IntMap m) = Map.foldr f x m
foldr' f x (IntMap m) = Map.foldr' f x m

foldl, foldl' :: (b -> a -> b) -> b -> IntMap a -> b
foldl f x (IntMap m) = Map.foldl f x m
foldl' f x (IntMap m) = Map.foldl' f x m

foldrWithKey, foldrWithKey' :: (Key -> a -> b -> b) -> b -> IntMap a -> b
foldrWithKey f x (IntMap m) = Map.foldrWithKey f x m
foldrWithKey' f x (IntMap m) = Map.foldrWithKey' f x m

foldlWithKey, foldlWithKey' :: (b -> Key -> a -> b) -> b -> IntMap a -> b
foldlWithKey f x (IntMap m) = Map.foldlWithKey f x m
foldlWithKey' f x (IntMap m) = Map.foldlWithKey' f x m

foldMapWithKey :: Monoid m => (Key -> a -> m) -> IntMap a -> m
foldMapWithKey f (IntMap m) = Map.foldMapWithKey f m

elems :: IntMap a -> [a]
elems (IntMap m) = Map.elems m

keys :: IntMap a -> [Key]
keys (IntMap m) = Map.keys m

keysSet :: IntMap a -> IntSet
keysSet (IntMap m) = IntSet (Map.keysSet m)

toList, assocs, toAscList :: IntMap a -> [(Key, a)]
toList (IntMap m) = Map.toList m
assocs (IntMap m) = Map.assocs m
toAscList (IntMap m) = Map.toAscList m

toDescList :: IntMap a -> [(Key, a)]
toDescList (IntMap m) = Map.toDescList m

filter :: (a -> Bool) -> IntMap a -> IntMap a
filter f (IntMap m) = IntMap (Map.filter f m)

filterWithKey :: (Key -> a -> Bool) -> IntMap a -> IntMap a
filterWithKey f (IntMap m) = IntMap (Map.filterWithKey f m)

partition :: (a -> Bool) -> IntMap a -> (IntMap a, IntMap a)
partition f (IntMap m) = case Map.partition f m of (a, b) -> (IntMap a, IntMap b)

partitionWithKey :: (Key -> a -> Bool) -> IntMap a -> (IntMap a, IntMap a)
partitionWithKey f (IntMap m) = case Map.partitionWithKey f m of (a, b) -> (IntMap a, IntMap b)

mapMaybe :: (a -> Maybe b) -> IntMap a -> IntMap b
mapMaybe f (IntMap m) = IntMap (Map.mapMaybe f m)

mapMaybeWithKey :: (Key -> a -> Maybe b) -> IntMap a -> IntMap b
mapMaybeWithKey f (IntMap m) = IntMap (Map.mapMaybeWithKey f m)

mapEither :: (a -> Either b c) -> IntMap a -> (IntMap b, IntMap c)
mapEither f (IntMap m) = case Map.mapEither f m of (a, b) -> (IntMap a, IntMap b)

mapEitherWithKey :: (Key -> a -> Either b c) -> IntMap a -> (IntMap b, IntMap c)
mapEitherWithKey f (IntMap m) = case Map.mapEitherWithKey f m of (a, b) -> (IntMap a, IntMap b)

split :: Key -> IntMap a -> (IntMap a, IntMap a)
split k (IntMap m) = case Map.split k m of (a, b) -> (IntMap a, IntMap b)

splitLookup :: Key -> IntMap a -> (IntMap a, Maybe a, IntMap a)
splitLookup k (IntMap m) = case Map.splitLookup k m of (a, b, c) -> (IntMap a, b, IntMap c)

splitRoot :: IntMap a -> [IntMap a]
splitRoot (IntMap m) = fmap IntMap (Map.splitRoot m)

lookupMin, lookupMax :: IntMap a -> Maybe (Key, a)
lookupMin (IntMap m) = Map.lookupMin m
lookupMax (IntMap m) = Map.lookupMax m

findMin, findMax :: IntMap a -> (Key, a)
findMin (IntMap m) = Map.findMin m
findMax (IntMap m) = Map.findMax m

deleteFindMin, deleteFindMax :: IntMap a -> ((Key, a), IntMap a)
deleteFindMin (IntMap m) = fmap IntMap (Map.deleteFindMin m)
deleteFindMax (IntMap m) = fmap IntMap (Map.deleteFindMax m)

minView, maxView :: IntMap a -> Maybe (a, IntMap a)
minView (IntMap m) = fmap (fmap IntMap) (Map.minView m)
maxView (IntMap m) = fmap (fmap IntMap) (Map.maxView m)

minViewWithKey, maxViewWithKey :: IntMap a -> Maybe ((Key, a), IntMap a)
minViewWithKey (IntMap m) = fmap (fmap IntMap) (Map.minViewWithKey m)
maxViewWithKey (IntMap m) = fmap (fmap IntMap) (Map.maxViewWithKey m)

updateMin, updateMax :: (a -> Maybe a) -> IntMap a -> IntMap a
updateMin f (IntMap m) = IntMap (Map.updateMin f m)
updateMax f (IntMap m) = IntMap (Map.updateMax f m)

updateMinWithKey, updateMaxWithKey :: (Key -> a -> Maybe a) -> IntMap a -> IntMap a
updateMinWithKey f (IntMap m) = IntMap (Map.updateMinWithKey f m)
updateMaxWithKey f (IntMap m) = IntMap (Map.updateMaxWithKey f m)
