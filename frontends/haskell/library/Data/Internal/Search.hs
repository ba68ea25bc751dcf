-- Search trees: what maps and sets have in common, and the instances of both.
module Data.Internal.Search where

import Base (Foldable (..), _readsApplied, _showsApplied, _stimesMonoid)
import Data.Internal.Tree

type Key = Int

newtype Set a = Set (Map a ())
newtype IntSet = IntSet (Set Int) deriving (Eq, Ord, Semigroup, Monoid)
newtype IntMap a = IntMap (Map Int a) deriving (Eq, Ord, Semigroup, Monoid, Functor, Foldable)

lookup :: Ord k => k -> Map k a -> Maybe a
lookup !_ Tip = Nothing
lookup key (Bin _ k x l r) = case compare key k of
  LT -> lookup key l
  GT -> lookup key r
  EQ -> Just x

member :: Ord k => k -> Map k a -> Bool
member !_ Tip = False
member key (Bin _ k _ l r) = case compare key k of
  LT -> member key l
  GT -> member key r
  EQ -> True

insert :: Ord k => k -> a -> Map k a -> Map k a
insert key y Tip = Bin 1 key y Tip Tip
insert key y (Bin n k x l r) = case compare key k of
  LT -> let !l' = insert key y l in balance k x l' r
  GT -> let !r' = insert key y r in balance k x l r'
  EQ -> Bin n key y l r

fromList :: Ord k => [(k, a)] -> Map k a
fromList list = foldl' (\tree (k, x) -> insert k x tree) Tip list

-- The entries below a key, its value, and the entries above it.
splitLookup :: Ord k => k -> Map k a -> (Map k a, Maybe a, Map k a)
splitLookup _ Tip = (Tip, Nothing, Tip)
splitLookup key (Bin _ k x l r) = case compare key k of
  LT -> case splitLookup key l of (below, found, above) -> let !rest = link k x above r in (below, found, rest)
  GT -> case splitLookup key r of (below, found, above) -> let !rest = link k x l below in (rest, found, above)
  EQ -> (l, Just x, r)

-- Combines two maps: by `both` where they share a key, and by the other two functions on the parts where they do not.
mergeWithKey ::
  Ord k => (k -> a -> b -> Maybe c) -> (Map k a -> Map k c) -> (Map k b -> Map k c) -> Map k a -> Map k b -> Map k c
mergeWithKey both onlyFirst onlySecond = merge
  where
    merge Tip second = onlySecond second
    merge first Tip = onlyFirst first
    merge (Bin _ k x l r) second = case splitLookup k second of
      (below, found, above) -> linkMaybe k (maybe (alone k x) (both k x) found) (merge l below) (merge r above)
    alone k x = case onlyFirst (singleton k x) of
      Bin _ _ y _ _ -> Just y
      Tip -> Nothing

union :: Ord k => Map k a -> Map k a -> Map k a
union first Tip = first
union Tip second = second
union (Bin _ k x l r) second = case splitLookup k second of
  (below, _, above) -> link k x (union l below) (union r above)

-- Maps

instance (Eq k, Eq a) => Eq (Map k a) where
  first == second = size first == size second && toAscList first == toAscList second

instance (Ord k, Ord a) => Ord (Map k a) where
  compare first second = compare (toAscList first) (toAscList second)

instance (Show k, Show a) => Show (Map k a) where
  showsPrec context tree = _showsApplied "fromList" context (toAscList tree)

instance (Ord k, Read k, Read a) => Read (Map k a) where
  readsPrec = _readsApplied "fromList" fromList

instance Ord k => Semigroup (Map k a) where
  (<>) = union
  stimes = _stimesMonoid

instance Ord k => Monoid (Map k a) where
  mempty = Tip
  mconcat list = foldl' union Tip list

instance Functor (Map k) where
  fmap f tree = mapWithKey (\_ x -> f x) tree

instance Foldable (Map k) where
  foldr f z tree = foldrWithKey (\_ x rest -> f x rest) z tree
  foldr' f z tree = foldrWithKey' (\_ x rest -> f x rest) z tree
  foldl f z tree = foldlWithKey (\done _ x -> f done x) z tree
  foldl' f z tree = foldlWithKey' (\done _ x -> f done x) z tree
  toList = elems
  length = size
  null tree = size tree == 0

instance Traversable (Map k) where
  traverse f tree = traverseWithKey (\_ x -> f x) tree

instance Show a => Show (IntMap a) where
  showsPrec context (IntMap tree) = showsPrec context tree

instance Read a => Read (IntMap a) where
  readsPrec = _readsApplied "fromList" (IntMap . fromList)

instance Traversable IntMap where
  traverse f (IntMap tree) = fmap IntMap (traverse f tree)

-- Sets

setOf :: Ord a => [a] -> Set a
setOf list = Set (foldl' (\tree x -> insert x () tree) Tip list)

instance Eq a => Eq (Set a) where
  Set first == Set second = size first == size second && keys first == keys second

instance Ord a => Ord (Set a) where
  compare (Set first) (Set second) = compare (keys first) (keys second)

instance Show a => Show (Set a) where
  showsPrec context (Set tree) = _showsApplied "fromList" context (keys tree)

instance (Ord a, Read a) => Read (Set a) where
  readsPrec = _readsApplied "fromList" setOf

instance Ord a => Semigroup (Set a) where
  Set first <> Set second = Set (union first second)
  stimes = _stimesMonoid

instance Ord a => Monoid (Set a) where
  mempty = Set Tip
  mconcat list = foldl' (<>) mempty list

instance Foldable Set where
  foldr f z (Set tree) = foldrWithKey (\x _ rest -> f x rest) z tree
  foldr' f z (Set tree) = foldrWithKey' (\x _ rest -> f x rest) z tree
  foldl f z (Set tree) = foldlWithKey (\done x _ -> f done x) z tree
  foldl' f z (Set tree) = foldlWithKey' (\done x _ -> f done x) z tree
  toList (Set tree) = keys tree
  length (Set tree) = size tree
  null (Set tree) = size tree == 0
  minimum (Set Tip) = errorWithoutStackTrace "Set.findMin: empty set has no minimal element"
  minimum (Set tree) = fst (findMin tree)
  maximum (Set Tip) = errorWithoutStackTrace "Set.findMax: empty set has no maximal element"
  maximum (Set tree) = fst (findMax tree)

instance Show IntSet where
  showsPrec context (IntSet set) = showsPrec context set

instance Read IntSet where
  readsPrec = _readsApplied "fromList" (IntSet . setOf)

-- Lists in order

firstOfRuns :: Eq a => [a] -> [a]
firstOfRuns (x : rest) = x : firstOfRuns (dropWhile (== x) rest)
firstOfRuns [] = []

-- Merges the neighbours in a list that have equal keys. `combine` takes the later value first.
mergedRuns :: Eq k => (k -> a -> a -> a) -> [(k, a)] -> [(k, a)]
mergedRuns combine ((k, x) : (k', y) : rest) | k == k' = mergedRuns combine ((k', combine k' y x) : rest)
mergedRuns combine (entry : rest) = entry : mergedRuns combine rest
mergedRuns _ [] = []
