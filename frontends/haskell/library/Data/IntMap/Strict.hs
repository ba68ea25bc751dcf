-- The same maps as those of Data.IntMap.Lazy, with functions that evaluate each value before they store it.
module Data.IntMap.Strict (module Data.IntMap.Strict, module Data.IntMap.Lazy) where

import Data.IntMap.Lazy hiding
  ( singleton, fromSet, fromList, fromListWith, fromListWithKey, fromAscList, fromAscListWith, fromAscListWithKey
  , fromDistinctAscList, insert, insertWith, insertWithKey, insertLookupWithKey, adjust, adjustWithKey, update
  , updateWithKey, updateLookupWithKey, alter, alterF, unionWith, unionWithKey, unionsWith, differenceWith
  , differenceWithKey, intersectionWith, intersectionWithKey, mergeWithKey, map, mapWithKey, traverseWithKey
  , traverseMaybeWithKey, mapAccum, mapAccumWithKey, mapAccumRWithKey, mapKeysWith, mapMaybe, mapMaybeWithKey
  , mapEither, mapEitherWithKey, updateMin, updateMax, updateMinWithKey, updateMaxWithKey
  )
import Data.Internal.Search (IntMap (..), IntSet (..))
import Prelude hiding (filter, foldl, foldr, lookup, map, null)
import qualified Base
import qualified Data.Map.Strict as Map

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

unionWith :: (a -> a -> a) -> IntMap a -> IntMap a -> IntMap a
unionWith f (IntMap m) (IntMap m') = IntMap (Map.unionWith f m m')

unionWithKey :: (Key -> a -> a -> a) -> IntMap a -> IntMap a -> IntMap a
unionWithKey f (IntMap m) (IntMap m') = IntMap (Map.unionWithKey f m m')

unionsWith :: Foldable f => (a -> a -> a) -> f (IntMap a) -> IntMap a
unionsWith f maps = Base.foldl' (unionWith f) empty maps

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

mapKeysWith :: (a -> a -> a) -> (Key -> Key) -> IntMap a -> IntMap a
mapKeysWith f f' (IntMap m) = IntMap (Map.mapKeysWith f f' m)

mapMaybe :: (a -> Maybe b) -> IntMap a -> IntMap b
mapMaybe f (IntMap m) = IntMap (Map.mapMaybe f m)

mapMaybeWithKey :: (Key -> a -> Maybe b) -> IntMap a -> IntMap b
mapMaybeWithKey f (IntMap m) = IntMap (Map.mapMaybeWithKey f m)

mapEither :: (a -> Either b c) -> IntMap a -> (IntMap b, IntMap c)
mapEither f (IntMap m) = case Map.mapEither f m of (a, b) -> (IntMap a, IntMap b)

mapEitherWithKey :: (Key -> a -> Either b c) -> IntMap a -> (IntMap b, IntMap c)
mapEitherWithKey f (IntMap m) = case Map.mapEitherWithKey f m of (a, b) -> (IntMap a, IntMap b)

updateMin, updateMax :: (a -> Maybe a) -> IntMap a -> IntMap a
updateMin f (IntMap m) = IntMap (Map.updateMin f m)
updateMax f (IntMap m) = IntMap (Map.updateMax f m)

updateMinWithKey, updateMaxWithKey :: (Key -> a -> Maybe a) -> IntMap a -> IntMap a
updateMinWithKey f (IntMap m) = IntMap (Map.updateMinWithKey f m)
updateMaxWithKey f (IntMap m) = IntMap (Map.updateMaxWithKey f m)
