-- The weight-balanced trees of Adams, under maps, sets and sequences.
-- A tree's weight is its size plus one, and neither child of a node weighs more than three times the other.
module Data.Internal.Tree where

data Map k a = Tip | Bin !Int !k a !(Map k a) !(Map k a)

size :: Map k a -> Int
size Tip = 0
size (Bin n _ _ _ _) = n

singleton :: k -> a -> Map k a
singleton k x = Bin 1 k x Tip Tip

-- Joins trees that are in balance with each other.
bin :: k -> a -> Map k a -> Map k a -> Map k a
bin k x l r = Bin (size l + size r + 1) k x l r

-- Joins trees that were in balance before one of them gained or lost an entry.
balance :: k -> a -> Map k a -> Map k a -> Map k a
balance k x l r
  | m > 3 * n + 2 = rotateRight k x l r
  | n > 3 * m + 2 = rotateLeft k x l r
  | otherwise = Bin (m + n + 1) k x l r
  where
    !m = size l
    !n = size r

rotateLeft, rotateRight :: k -> a -> Map k a -> Map k a -> Map k a
rotateLeft k x l (Bin _ k' x' inner outer) = case inner of
  Bin n j y front back | n > 2 * size outer -> bin j y (bin k x l front) (bin k' x' back outer)
  _ -> bin k' x' (bin k x l inner) outer
rotateRight k x (Bin _ k' x' outer inner) r = case inner of
  Bin n j y front back | n > 2 * size outer -> bin j y (bin k' x' outer front) (bin k x back r)
  _ -> bin k' x' outer (bin k x inner r)

-- Joins trees of any sizes, with an entry between them or without one.
link :: k -> a -> Map k a -> Map k a -> Map k a
link k x l r
  | Bin m j y front back <- l, m > 3 * size r + 2 = balance j y front (link k x back r)
  | Bin n j y front back <- r, n > 3 * size l + 2 = balance j y (link k x l front) back
  | otherwise = bin k x l r

append :: Map k a -> Map k a -> Map k a
append l Tip = l
append Tip r = r
append l r = case findMin r of (k, x) -> link k x l (deleteMin r)

linkMaybe :: k -> Maybe a -> Map k a -> Map k a -> Map k a
linkMaybe k (Just x) l r = link k x l r
linkMaybe _ Nothing l r = append l r

-- The ends

findMin, findMax :: Map k a -> (k, a)
findMin (Bin _ k x Tip _) = (k, x)
findMin (Bin _ _ _ l _) = findMin l
findMin Tip = errorWithoutStackTrace "Map.findMin: empty map has no minimal element"
findMax (Bin _ k x _ Tip) = (k, x)
findMax (Bin _ _ _ _ r) = findMax r
findMax Tip = errorWithoutStackTrace "Map.findMax: empty map has no maximal element"

deleteMin, deleteMax :: Map k a -> Map k a
deleteMin Tip = Tip
deleteMin (Bin _ _ _ Tip r) = r
deleteMin (Bin _ k x l r) = balance k x (deleteMin l) r
deleteMax Tip = Tip
deleteMax (Bin _ _ _ l Tip) = l
deleteMax (Bin _ k x l r) = balance k x l (deleteMax r)

-- By position

elemAt :: Int -> Map k a -> (k, a)
elemAt !_ Tip = errorWithoutStackTrace "Map.elemAt: index out of range"
elemAt i (Bin _ k x l r) = case compare i (size l) of
  LT -> elemAt i l
  EQ -> (k, x)
  GT -> elemAt (i - size l - 1) r

updateAt :: (k -> a -> Maybe a) -> Int -> Map k a -> Map k a
updateAt _ !_ Tip = errorWithoutStackTrace "Map.updateAt: index out of range"
updateAt f i (Bin _ k x l r) = case compare i (size l) of
  LT -> balance k x (updateAt f i l) r
  EQ -> linkMaybe k (f k x) l r
  GT -> balance k x l (updateAt f (i - size l - 1) r)

take, drop :: Int -> Map k a -> Map k a
take !i (Bin n k x l r) | i < n = if i <= size l then take i l else link k x l (take (i - size l - 1) r)
take _ tree = tree
drop !i (Bin _ k x l r) | i > 0 = if i <= size l then link k x (drop i l) r else drop (i - size l - 1) r
drop _ tree = tree

-- These three take a test that holds of the keys up to some point; for `firstWhere`, from some point on.

countWhile :: (k -> Bool) -> Map k a -> Int
countWhile _ Tip = 0
countWhile p (Bin _ k _ l r) = if p k then size l + 1 + countWhile p r else countWhile p l

firstWhere, lastWhere :: (k -> Bool) -> Maybe (k, a) -> Map k a -> Maybe (k, a)
firstWhere _ best Tip = best
firstWhere p best (Bin _ k x l r) = if p k then firstWhere p (Just (k, x)) l else firstWhere p best r
lastWhere _ best Tip = best
lastWhere p best (Bin _ k x l r) = if p k then lastWhere p (Just (k, x)) r else lastWhere p best l

-- Whole trees

foldrWithKey, foldrWithKey' :: (k -> a -> b -> b) -> b -> Map k a -> b
foldrWithKey _ z Tip = z
foldrWithKey f z (Bin _ k x l r) = foldrWithKey f (f k x (foldrWithKey f z r)) l
foldrWithKey' _ !z Tip = z
foldrWithKey' f z (Bin _ k x l r) = let !after = foldrWithKey' f z r in foldrWithKey' f (f k x after) l

foldlWithKey, foldlWithKey' :: (b -> k -> a -> b) -> b -> Map k a -> b
foldlWithKey _ z Tip = z
foldlWithKey f z (Bin _ k x l r) = foldlWithKey f (f (foldlWithKey f z l) k x) r
foldlWithKey' _ !z Tip = z
foldlWithKey' f z (Bin _ k x l r) = let !before = foldlWithKey' f z l in foldlWithKey' f (f before k x) r

mapWithKey :: (k -> a -> b) -> Map k a -> Map k b
mapWithKey _ Tip = Tip
mapWithKey f (Bin n k x l r) = Bin n k (f k x) (mapWithKey f l) (mapWithKey f r)

mapMaybeWithKey :: (k -> a -> Maybe b) -> Map k a -> Map k b
mapMaybeWithKey _ Tip = Tip
mapMaybeWithKey f (Bin _ k x l r) = linkMaybe k (f k x) (mapMaybeWithKey f l) (mapMaybeWithKey f r)

traverseWithKey :: Applicative f => (k -> a -> f b) -> Map k a -> f (Map k b)
traverseWithKey _ Tip = pure Tip
traverseWithKey f (Bin n k x l r) =
  fmap (\l' y -> Bin n k y l') (traverseWithKey f l) <*> f k x <*> traverseWithKey f r

toAscList :: Map k a -> [(k, a)]
toAscList tree = foldrWithKey (\k x rest -> (k, x) : rest) [] tree

keys :: Map k a -> [k]
keys tree = foldrWithKey (\k _ rest -> k : rest) [] tree

elems :: Map k a -> [a]
elems tree = foldrWithKey (\_ x rest -> x : rest) [] tree

-- Takes linear time.
fromDistinctAscList :: [(k, a)] -> Map k a
fromDistinctAscList list = fst (build (length list) list)
  where
    build :: Int -> [(j, b)] -> (Map j b, [(j, b)])
    build 0 rest = (Tip, rest)
    build n entries = case build (n `quot` 2) entries of
      (l, (k, x) : later) -> case build (n - n `quot` 2 - 1) later of
        (r, rest) -> let !tree = Bin n k x l r in (tree, rest)

-- Evaluates every value, as the strict modules promise.
forced :: Map k a -> Map k a
forced tree = foldlWithKey' (\_ _ x -> x `seq` ()) () tree `seq` tree

forcedMaybe :: Maybe a -> Maybe a
forcedMaybe m = case m of
  Just x -> x `seq` m
  Nothing -> m

bothForced :: a -> b -> (a, b)
bothForced !x !y = (x, y)

isBalanced :: Map k a -> Bool
isBalanced Tip = True
isBalanced (Bin n _ _ l r) =
  n == size l + size r + 1 && size l <= 3 * size r + 2 && size r <= 3 * size l + 2 && isBalanced l && isBalanced r
