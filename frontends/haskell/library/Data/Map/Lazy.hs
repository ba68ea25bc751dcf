-- Finite maps that are strict in their keys and lazy in their values.
module Data.Map.Lazy
  ( module Data.Map.Lazy, Map, size, singleton, lookup, member, insert, fromList, splitLookup, mergeWithKey, union
  , findMin, findMax, deleteMin, deleteMax, elemAt, updateAt, take, drop, keys, elems, toAscList, fromDistinctAscList
  , foldrWithKey, foldrWithKey', foldlWithKey, foldlWithKey', mapWithKey, mapMaybeWithKey, traverseWithKey
  ) where

import Data.Internal.Search
import Data.Internal.Tree
import Prelude hiding (drop, lookup, take)
import qualified Base

infixl 9 !, !?, \\

-- Making maps

empty :: Map k a
empty = Tip

fromSet :: (k -> a) -> Set k -> Map k a
fromSet f (Set tree) = mapWithKey (\k _ -> f k) tree

fromListWith :: Ord k => (a -> a -> a) -> [(k, a)] -> Map k a
fromListWith f list = Base.foldl' (\tree (k, x) -> insertWith f k x tree) Tip list

fromListWithKey :: Ord k => (k -> a -> a -> a) -> [(k, a)] -> Map k a
fromListWithKey f list = Base.foldl' (\tree (k, x) -> insertWith (f k) k x tree) Tip list

fromAscList, fromDescList :: Eq k => [(k, a)] -> Map k a
fromAscList list = fromAscListWith const list
fromDescList list = fromDescListWith const list

fromAscListWith, fromDescListWith :: Eq k => (a -> a -> a) -> [(k, a)] -> Map k a
fromAscListWith f list = fromAscListWithKey (const f) list
fromDescListWith f list = fromDescListWithKey (const f) list

fromAscListWithKey, fromDescListWithKey :: Eq k => (k -> a -> a -> a) -> [(k, a)] -> Map k a
fromAscListWithKey f list = fromDistinctAscList (mergedRuns f list)
fromDescListWithKey f list = fromDistinctDescList (mergedRuns f list)

fromDistinctDescList :: [(k, a)] -> Map k a
fromDistinctDescList list = fromDistinctAscList (reverse list)

-- Changing one entry

insertWith :: Ord k => (a -> a -> a) -> k -> a -> Map k a -> Map k a
insertWith _ key y Tip = Bin 1 key y Tip Tip
insertWith f key y (Bin n k x l r) = case compare key k of
  LT -> let !l' = insertWith f key y l in balance k x l' r
  GT -> let !r' = insertWith f key y r in balance k x l r'
  EQ -> Bin n key (f y x) l r

insertWithKey :: Ord k => (k -> a -> a -> a) -> k -> a -> Map k a -> Map k a
insertWithKey f k x tree = insertWith (f k) k x tree

insertLookupWithKey :: Ord k => (k -> a -> a -> a) -> k -> a -> Map k a -> (Maybe a, Map k a)
insertLookupWithKey f k x tree = let { !old = lookup k tree; !new = insertWithKey f k x tree } in (old, new)

delete :: Ord k => k -> Map k a -> Map k a
delete !_ Tip = Tip
delete key (Bin _ k x l r) = case compare key k of
  LT -> let !l' = delete key l in balance k x l' r
  GT -> let !r' = delete key r in balance k x l r'
  EQ -> append l r

adjust :: Ord k => (a -> a) -> k -> Map k a -> Map k a
adjust f key tree = adjustWithKey (\_ x -> f x) key tree

adjustWithKey :: Ord k => (k -> a -> a) -> k -> Map k a -> Map k a
adjustWithKey _ !_ Tip = Tip
adjustWithKey f key (Bin n k x l r) = case compare key k of
  LT -> Bin n k x (adjustWithKey f key l) r
  GT -> Bin n k x l (adjustWithKey f key r)
  EQ -> Bin n k (f k x) l r

update :: Ord k => (a -> Maybe a) -> k -> Map k a -> Map k a
update f key tree = updateWithKey (\_ x -> f x) key tree

updateWithKey :: Ord k => (k -> a -> Maybe a) -> k -> Map k a -> Map k a
updateWithKey _ !_ Tip = Tip
updateWithKey f key (Bin _ k x l r) = case compare key k of
  LT -> balance k x (updateWithKey f key l) r
  GT -> balance k x l (updateWithKey f key r)
  EQ -> linkMaybe k (f k x) l r

-- Gives the new value, or the old one if it is deleted.
updateLookupWithKey :: Ord k => (k -> a -> Maybe a) -> k -> Map k a -> (Maybe a, Map k a)
updateLookupWithKey f k tree = let !new = updateWithKey f k tree in (maybe (lookup k tree) Just (lookup k new), new)

alter :: Ord k => (Maybe a -> Maybe a) -> k -> Map k a -> Map k a
alter f !key Tip = maybe Tip (singleton key) (f Nothing)
alter f key (Bin _ k x l r) = case compare key k of
  LT -> let !l' = alter f key l in balance k x l' r
  GT -> let !r' = alter f key r in balance k x l r'
  EQ -> linkMaybe k (f (Just x)) l r

alterF :: (Ord k, Functor f) => (Maybe a -> f (Maybe a)) -> k -> Map k a -> f (Map k a)
alterF f k tree = fmap (\new -> alter (const new) k tree) (f $! lookup k tree)

-- Searching

null :: Map k a -> Bool
null Tip = True
null _ = False

(!) :: Ord k => Map k a -> k -> a
tree ! k = case lookup k tree of
  Just x -> x
  Nothing -> errorWithoutStackTrace "Map.!: given key is not an element in the map"

(!?) :: Ord k => Map k a -> k -> Maybe a
tree !? k = lookup k tree

findWithDefault :: Ord k => a -> k -> Map k a -> a
findWithDefault z k tree = case lookup k tree of
  Just x -> x
  Nothing -> z

notMember :: Ord k => k -> Map k a -> Bool
notMember k tree = not (member k tree)

lookupLT, lookupLE, lookupGT, lookupGE :: Ord k => k -> Map k a -> Maybe (k, a)
lookupLT !k tree = lastWhere (< k) Nothing tree
lookupLE !k tree = lastWhere (<= k) Nothing tree
lookupGT !k tree = firstWhere (> k) Nothing tree
lookupGE !k tree = firstWhere (>= k) Nothing tree

-- Two maps

unionWith :: Ord k => (a -> a -> a) -> Map k a -> Map k a -> Map k a
unionWith f first second = mergeWithKey (\_ x y -> Just (f x y)) id id first second

unionWithKey :: Ord k => (k -> a -> a -> a) -> Map k a -> Map k a -> Map k a
unionWithKey f first second = mergeWithKey (\k x y -> Just (f k x y)) id id first second

unions :: (Foldable f, Ord k) => f (Map k a) -> Map k a
unions trees = Base.foldl' union Tip trees

unionsWith :: (Foldable f, Ord k) => (a -> a -> a) -> f (Map k a) -> Map k a
unionsWith f trees = Base.foldl' (unionWith f) Tip trees

difference, (\\) :: Ord k => Map k a -> Map k b -> Map k a
difference first second = differenceWithKey (\_ _ _ -> Nothing) first second
first \\ second = difference first second

differenceWith :: Ord k => (a -> b -> Maybe a) -> Map k a -> Map k b -> Map k a
differenceWith f first second = differenceWithKey (const f) first second

differenceWithKey :: Ord k => (k -> a -> b -> Maybe a) -> Map k a -> Map k b -> Map k a
differenceWithKey f first second = mergeWithKey f id (const Tip) first second

intersection :: Ord k => Map k a -> Map k b -> Map k a
intersection first second = mergeWithKey (\_ x _ -> Just x) (const Tip) (const Tip) first second

intersectionWith :: Ord k => (a -> b -> c) -> Map k a -> Map k b -> Map k c
intersectionWith f first second = intersectionWithKey (const f) first second

intersectionWithKey :: Ord k => (k -> a -> b -> c) -> Map k a -> Map k b -> Map k c
intersectionWithKey f first second = mergeWithKey (\k x y -> Just (f k x y)) (const Tip) (const Tip) first second

restrictKeys, withoutKeys :: Ord k => Map k a -> Set k -> Map k a
restrictKeys tree (Set wanted) = intersection tree wanted
withoutKeys tree (Set unwanted) = difference tree unwanted

disjoint :: Ord k => Map k a -> Map k b -> Bool
disjoint first second = null (intersection first second)

compose :: Ord b => Map b c -> Map a b -> Map a c
compose second first = mapMaybe (second !?) first

isSubmapOf, isProperSubmapOf :: (Ord k, Eq a) => Map k a -> Map k a -> Bool
isSubmapOf part whole = isSubmapOfBy (==) part whole
isProperSubmapOf part whole = isProperSubmapOfBy (==) part whole

isSubmapOfBy, isProperSubmapOfBy :: Ord k => (a -> b -> Bool) -> Map k a -> Map k b -> Bool
isSubmapOfBy fits part whole =
  size part <= size whole && all (\(k, x) -> maybe False (fits x) (lookup k whole)) (toList part)
isProperSubmapOfBy fits part whole = size part < size whole && isSubmapOfBy fits part whole

-- Changing every entry

map :: (a -> b) -> Map k a -> Map k b
map = fmap

traverseMaybeWithKey :: Applicative f => (k -> a -> f (Maybe b)) -> Map k a -> f (Map k b)
traverseMaybeWithKey f tree = fmap (mapMaybe id) (traverseWithKey f tree)

mapAccum :: (s -> a -> (s, b)) -> s -> Map k a -> (s, Map k b)
mapAccum f state tree = mapAccumWithKey (\s _ x -> f s x) state tree

mapAccumWithKey, mapAccumRWithKey :: (s -> k -> a -> (s, b)) -> s -> Map k a -> (s, Map k b)
mapAccumWithKey _ state Tip = (state, Tip)
mapAccumWithKey f state (Bin n k x l r) = (final, Bin n k y l' r')
  where
    (before, l') = mapAccumWithKey f state l
    (after, y) = f before k x
    (final, r') = mapAccumWithKey f after r
mapAccumRWithKey _ state Tip = (state, Tip)
mapAccumRWithKey f state (Bin n k x l r) = (final, Bin n k y l' r')
  where
    (before, r') = mapAccumRWithKey f state r
    (after, y) = f before k x
    (final, l') = mapAccumRWithKey f after l

mapKeys :: Ord j => (k -> j) -> Map k a -> Map j a
mapKeys f tree = fromList [(f k, x) | (k, x) <- toList tree]

mapKeysWith :: Ord j => (a -> a -> a) -> (k -> j) -> Map k a -> Map j a
mapKeysWith combine f tree = fromListWith combine [(f k, x) | (k, x) <- toList tree]

mapKeysMonotonic :: (k -> j) -> Map k a -> Map j a
mapKeysMonotonic _ Tip = Tip
mapKeysMonotonic f (Bin n k x l r) = Bin n (f k) x (mapKeysMonotonic f l) (mapKeysMonotonic f r)

-- Folds

foldr, foldr' :: (a -> b -> b) -> b -> Map k a -> b
foldr = Base.foldr
foldr' = Base.foldr'

foldl, foldl' :: (b -> a -> b) -> b -> Map k a -> b
foldl = Base.foldl
foldl' = Base.foldl'

foldMapWithKey :: Monoid m => (k -> a -> m) -> Map k a -> m
foldMapWithKey f tree = foldrWithKey (\k x rest -> f k x `mappend` rest) mempty tree

toList, assocs, toDescList :: Map k a -> [(k, a)]
toList = toAscList
assocs = toAscList
toDescList tree = foldlWithKey (\rest k x -> (k, x) : rest) [] tree

keysSet :: Map k a -> Set k
keysSet tree = Set (mapWithKey (\_ _ -> ()) tree)

-- Parts

filter :: (a -> Bool) -> Map k a -> Map k a
filter p tree = filterWithKey (\_ x -> p x) tree

filterWithKey :: (k -> a -> Bool) -> Map k a -> Map k a
filterWithKey p tree = mapMaybeWithKey (\k x -> if p k x then Just x else Nothing) tree

partition :: (a -> Bool) -> Map k a -> (Map k a, Map k a)
partition p tree = partitionWithKey (\_ x -> p x) tree

partitionWithKey :: (k -> a -> Bool) -> Map k a -> (Map k a, Map k a)
partitionWithKey p tree = mapEitherWithKey (\k x -> if p k x then Left x else Right x) tree

mapMaybe :: (a -> Maybe b) -> Map k a -> Map k b
mapMaybe f tree = mapMaybeWithKey (\_ x -> f x) tree

mapEither :: (a -> Either b c) -> Map k a -> (Map k b, Map k c)
mapEither f tree = mapEitherWithKey (\_ x -> f x) tree

mapEitherWithKey :: (k -> a -> Either b c) -> Map k a -> (Map k b, Map k c)
mapEitherWithKey _ Tip = (Tip, Tip)
mapEitherWithKey f (Bin _ k x l r) = case (mapEitherWithKey f l, mapEitherWithKey f r, f k x) of
  ((a, b), (a', b'), Left y) -> bothForced (link k y a a') (append b b')
  ((a, b), (a', b'), Right y) -> bothForced (append a a') (link k y b b')

takeWhileAntitone, dropWhileAntitone :: (k -> Bool) -> Map k a -> Map k a
takeWhileAntitone p tree = take (countWhile p tree) tree
dropWhileAntitone p tree = drop (countWhile p tree) tree

spanAntitone :: (k -> Bool) -> Map k a -> (Map k a, Map k a)
spanAntitone p tree = splitAt (countWhile p tree) tree

split :: Ord k => k -> Map k a -> (Map k a, Map k a)
split !k tree = case splitLookup k tree of (below, _, above) -> (below, above)

splitRoot :: Map k a -> [Map k a]
splitRoot Tip = []
splitRoot (Bin _ k x l r) = [l, singleton k x, r]

-- By position

lookupIndex :: Ord k => k -> Map k a -> Maybe Int
lookupIndex k tree = if member k tree then Just $! countWhile (< k) tree else Nothing

findIndex :: Ord k => k -> Map k a -> Int
findIndex k tree = maybe (errorWithoutStackTrace "Map.findIndex: element is not in the map") id (lookupIndex k tree)

deleteAt :: Int -> Map k a -> Map k a
deleteAt i tree
  | i < 0 || i >= size tree = errorWithoutStackTrace "Map.deleteAt: index out of range"
  | otherwise = updateAt (\_ _ -> Nothing) i tree

splitAt :: Int -> Map k a -> (Map k a, Map k a)
splitAt i tree = bothForced (take i tree) (drop i tree)

-- The ends

lookupMin, lookupMax :: Map k a -> Maybe (k, a)
lookupMin tree = if null tree then Nothing else Just $! findMin tree
lookupMax tree = if null tree then Nothing else Just $! findMax tree

deleteFindMin, deleteFindMax :: Map k a -> ((k, a), Map k a)
deleteFindMin Tip =
  (errorWithoutStackTrace "Map.deleteFindMin: can not return the minimal element of an empty map", Tip)
deleteFindMin tree = bothForced (findMin tree) (deleteMin tree)
deleteFindMax Tip =
  (errorWithoutStackTrace "Map.deleteFindMax: can not return the maximal element of an empty map", Tip)
deleteFindMax tree = bothForced (findMax tree) (deleteMax tree)

minViewWithKey, maxViewWithKey :: Map k a -> Maybe ((k, a), Map k a)
minViewWithKey tree = if null tree then Nothing else Just (deleteFindMin tree)
maxViewWithKey tree = if null tree then Nothing else Just (deleteFindMax tree)

minView, maxView :: Map k a -> Maybe (a, Map k a)
minView tree = fmap (\((_, x), rest) -> (x, rest)) (minViewWithKey tree)
maxView tree = fmap (\((_, x), rest) -> (x, rest)) (maxViewWithKey tree)

updateMin, updateMax :: (a -> Maybe a) -> Map k a -> Map k a
updateMin f tree = updateMinWithKey (const f) tree
updateMax f tree = updateMaxWithKey (const f) tree

updateMinWithKey, updateMaxWithKey :: (k -> a -> Maybe a) -> Map k a -> Map k a
updateMinWithKey f tree = if null tree then tree else updateAt f 0 tree
updateMaxWithKey f tree = if null tree then tree else updateAt f (size tree - 1) tree

valid :: Ord k => Map k a -> Bool
valid tree = isBalanced tree && and (zipWith (<) (keys tree) (Base.drop 1 (keys tree)))
