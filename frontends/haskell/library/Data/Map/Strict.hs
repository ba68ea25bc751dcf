-- The same maps as those of Data.Map.Lazy, with functions that evaluate each value before they store it.
module Data.Map.Strict (module Data.Map.Strict, module Data.Map.Lazy) where

import Data.Internal.Search (Set)
import Data.Internal.Tree (Map (..), balance, forced, forcedMaybe)
import Data.Map.Lazy hiding
  ( singleton, fromSet, fromList, fromListWith, fromListWithKey, fromAscList, fromDescList, fromAscListWith
  , fromDescListWith, fromAscListWithKey, fromDescListWithKey, fromDistinctAscList, fromDistinctDescList, insert
  , insertWith, insertWithKey, insertLookupWithKey, adjust, adjustWithKey, update, updateWithKey, updateLookupWithKey
  , alter, alterF, updateAt, updateMin, updateMax, updateMinWithKey, updateMaxWithKey, mergeWithKey, unionWith
  , unionWithKey, unionsWith, differenceWith, differenceWithKey, intersectionWith, intersectionWithKey, map
  , mapWithKey, traverseWithKey, traverseMaybeWithKey, mapAccum, mapAccumWithKey, mapAccumRWithKey, mapKeysWith
  , mapMaybe, mapMaybeWithKey, mapEither, mapEitherWithKey
  )
import Prelude hiding (drop, filter, foldl, foldr, lookup, map, null, splitAt, take)
import qualified Base
import qualified Data.Map.Lazy as Lazy

-- Making maps

singleton :: k -> a -> Map k a
singleton k !x = Lazy.singleton k x

fromSet :: (k -> a) -> Set k -> Map k a
fromSet f set = forced (Lazy.fromSet f set)

fromList :: Ord k => [(k, a)] -> Map k a
fromList list = Base.foldl' (\tree (k, x) -> insert k x tree) Tip list

fromListWith :: Ord k => (a -> a -> a) -> [(k, a)] -> Map k a
fromListWith f list = Base.foldl' (\tree (k, x) -> insertWith f k x tree) Tip list

fromListWithKey :: Ord k => (k -> a -> a -> a) -> [(k, a)] -> Map k a
fromListWithKey f list = Base.foldl' (\tree (k, x) -> insertWith (f k) k x tree) Tip list

fromAscList, fromDescList :: Eq k => [(k, a)] -> Map k a
fromAscList list = forced (Lazy.fromAscList list)
fromDescList list = forced (Lazy.fromDescList list)

fromAscListWith, fromDescListWith :: Eq k => (a -> a -> a) -> [(k, a)] -> Map k a
fromAscListWith f list = forced (Lazy.fromAscListWith f list)
fromDescListWith f list = forced (Lazy.fromDescListWith f list)

fromAscListWithKey, fromDescListWithKey :: Eq k => (k -> a -> a -> a) -> [(k, a)] -> Map k a
fromAscListWithKey f list = forced (Lazy.fromAscListWithKey f list)
fromDescListWithKey f list = forced (Lazy.fromDescListWithKey f list)

fromDistinctAscList, fromDistinctDescList :: [(k, a)] -> Map k a
fromDistinctAscList list = forced (Lazy.fromDistinctAscList list)
fromDistinctDescList list = forced (Lazy.fromDistinctDescList list)

-- Changing one entry

insert :: Ord k => k -> a -> Map k a -> Map k a
insert k !x tree = Lazy.insert k x tree

insertWith :: Ord k => (a -> a -> a) -> k -> a -> Map k a -> Map k a
insertWith _ key y Tip = singleton key y
insertWith f key y (Bin n k x l r) = case compare key k of
  LT -> let !l' = insertWith f key y l in balance k x l' r
  GT -> let !r' = insertWith f key y r in balance k x l r'
  EQ -> let !z = f y x in Bin n key z l r

insertWithKey :: Ord k => (k -> a -> a -> a) -> k -> a -> Map k a -> Map k a
insertWithKey f k x tree = insertWith (f k) k x tree

insertLookupWithKey :: Ord k => (k -> a -> a -> a) -> k -> a -> Map k a -> (Maybe a, Map k a)
insertLookupWithKey f k x tree = let { !old = lookup k tree; !new = insertWithKey f k x tree } in (old, new)

adjust :: Ord k => (a -> a) -> k -> Map k a -> Map k a
adjust f k tree = Lazy.updateWithKey (\_ x -> Just $! f x) k tree

adjustWithKey :: Ord k => (k -> a -> a) -> k -> Map k a -> Map k a
adjustWithKey f key tree = Lazy.updateWithKey (\k x -> Just $! f k x) key tree

update :: Ord k => (a -> Maybe a) -> k -> Map k a -> Map k a
update f k tree = Lazy.update (forcedMaybe . f) k tree

updateWithKey :: Ord k => (k -> a -> Maybe a) -> k -> Map k a -> Map k a
updateWithKey f key tree = Lazy.updateWithKey (\k -> forcedMaybe . f k) key tree

updateLookupWithKey :: Ord k => (k -> a -> Maybe a) -> k -> Map k a -> (Maybe a, Map k a)
updateLookupWithKey f key tree = Lazy.updateLookupWithKey (\k -> forcedMaybe . f k) key tree

alter :: Ord k => (Maybe a -> Maybe a) -> k -> Map k a -> Map k a
alter f k tree = Lazy.alter (forcedMaybe . f) k tree

alterF :: (Ord k, Functor f) => (Maybe a -> f (Maybe a)) -> k -> Map k a -> f (Map k a)
alterF f k tree = Lazy.alterF (fmap forcedMaybe . f) k tree

updateAt :: (k -> a -> Maybe a) -> Int -> Map k a -> Map k a
updateAt f i tree = Lazy.updateAt (\k -> forcedMaybe . f k) i tree

updateMin, updateMax :: (a -> Maybe a) -> Map k a -> Map k a
updateMin f tree = Lazy.updateMin (forcedMaybe . f) tree
updateMax f tree = Lazy.updateMax (forcedMaybe . f) tree

updateMinWithKey, updateMaxWithKey :: (k -> a -> Maybe a) -> Map k a -> Map k a
updateMinWithKey f tree = Lazy.updateMinWithKey (\k -> forcedMaybe . f k) tree
updateMaxWithKey f tree = Lazy.updateMaxWithKey (\k -> forcedMaybe . f k) tree

-- Two maps

mergeWithKey ::
  Ord k => (k -> a -> b -> Maybe c) -> (Map k a -> Map k c) -> (Map k b -> Map k c) -> Map k a -> Map k b -> Map k c
mergeWithKey f = Lazy.mergeWithKey (\k x -> forcedMaybe . f k x)

unionWith :: Ord k => (a -> a -> a) -> Map k a -> Map k a -> Map k a
unionWith f first second = Lazy.mergeWithKey (\_ x y -> Just $! f x y) id id first second

unionWithKey :: Ord k => (k -> a -> a -> a) -> Map k a -> Map k a -> Map k a
unionWithKey f first second = Lazy.mergeWithKey (\k x y -> Just $! f k x y) id id first second

unionsWith :: (Foldable f, Ord k) => (a -> a -> a) -> f (Map k a) -> Map k a
unionsWith f trees = Base.foldl' (unionWith f) Tip trees

differenceWith :: Ord k => (a -> b -> Maybe a) -> Map k a -> Map k b -> Map k a
differenceWith f first second = differenceWithKey (const f) first second

differenceWithKey :: Ord k => (k -> a -> b -> Maybe a) -> Map k a -> Map k b -> Map k a
differenceWithKey f first second = mergeWithKey f id (const Tip) first second

intersectionWith :: Ord k => (a -> b -> c) -> Map k a -> Map k b -> Map k c
intersectionWith f first second = forced (Lazy.intersectionWith f first second)

intersectionWithKey :: Ord k => (k -> a -> b -> c) -> Map k a -> Map k b -> Map k c
intersectionWithKey f first second = forced (Lazy.intersectionWithKey f first second)

-- Changing every entry

map :: (a -> b) -> Map k a -> Map k b
map f tree = forced (Lazy.map f tree)

mapWithKey :: (k -> a -> b) -> Map k a -> Map k b
mapWithKey f tree = forced (Lazy.mapWithKey f tree)

traverseWithKey :: Applicative f => (k -> a -> f b) -> Map k a -> f (Map k b)
traverseWithKey f tree = fmap forced (Lazy.traverseWithKey f tree)

traverseMaybeWithKey :: Applicative f => (k -> a -> f (Maybe b)) -> Map k a -> f (Map k b)
traverseMaybeWithKey f tree = fmap forced (Lazy.traverseMaybeWithKey f tree)

mapAccum :: (s -> a -> (s, b)) -> s -> Map k a -> (s, Map k b)
mapAccum f state tree = mapAccumWithKey (\s _ x -> f s x) state tree

mapAccumWithKey, mapAccumRWithKey :: (s -> k -> a -> (s, b)) -> s -> Map k a -> (s, Map k b)
mapAccumWithKey f state tree = case Lazy.mapAccumWithKey f state tree of (final, new) -> (,) final $! forced new
mapAccumRWithKey f state tree = case Lazy.mapAccumRWithKey f state tree of (final, new) -> (,) final $! forced new

mapKeysWith :: Ord j => (a -> a -> a) -> (k -> j) -> Map k a -> Map j a
mapKeysWith combine f tree = fromListWith combine [(f k, x) | (k, x) <- toList tree]

mapMaybe :: (a -> Maybe b) -> Map k a -> Map k b
mapMaybe f tree = forced (Lazy.mapMaybe f tree)

mapMaybeWithKey :: (k -> a -> Maybe b) -> Map k a -> Map k b
mapMaybeWithKey f tree = forced (Lazy.mapMaybeWithKey f tree)

mapEither :: (a -> Either b c) -> Map k a -> (Map k b, Map k c)
mapEither f tree = mapEitherWithKey (const f) tree

mapEitherWithKey :: (k -> a -> Either b c) -> Map k a -> (Map k b, Map k c)
mapEitherWithKey f tree = Lazy.mapEitherWithKey (\k x -> either (Left $!) (Right $!) (f k x)) tree
