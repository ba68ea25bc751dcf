-- Arrays. One is its bounds and a store, which runtime/arrays.c keeps by offsets.
module Data.Internal.Array where

import Base

infixl 9 !, //

data Array i e = Array !i !i !(Store e)
data Store e

-- Offsets and values by turns, the latest first.
data Changes e

_store :: Int -> [e] -> e -> Store e -- from its first elements in reverse, and a value for the others
_storeAtOnce :: Int -> [e] -> Store e -- or (), unless so many cells of the list are evaluated already
_size :: Store e -> Int
_element :: Store e -> Int -> e
_elementsFrom :: Store e -> Int -> [e]
_elementAt :: Store e -> i -> i -> i -> (Store e -> i -> i -> i -> e) -> e -- the function is for what C cannot index
_addChange :: Changes e -> Int -> e -> Changes e
_replace :: Store e -> Changes e -> Store e
_groupChanges :: Store e -> Changes a -> [(Int, e, [a])] -- each changed offset, its element, and its values in order
_onto :: [a] -> a -> [a] -- a cell around an evaluated tail

noChanges :: Changes e
noChanges = _coerce ([] :: [()])

-- Making arrays

missing :: e
missing = errorWithoutStackTrace "(Array.!): undefined array element"

-- The number of elements, with a check that the product of the dimensions has not wrapped around.
sizeOf :: Ix i => (i, i) -> Int
sizeOf limits@(_, high)
  | size > 0 || size == 0 && not (inRange limits high) = size
  | otherwise = errorWithoutStackTrace "Negative range size"
  where size = rangeSize limits

listArray :: Ix i => (i, i) -> [e] -> Array i e
listArray limits list = listOr missing limits list

listOr :: Ix i => e -> (i, i) -> [e] -> Array i e
listOr other limits@(low, high) list = Array low high (storeOf (sizeOf limits) list other)

storeOf :: Int -> [e] -> e -> Store e
storeOf size list other = let store = _storeAtOnce size list in store `seq` case _coerce store of
  () -> _store size (firsts size [] list) other
  _ -> store

firsts :: Int -> [e] -> [e] -> [e]
firsts n done rest
  | done `seq` n > 0, x : xs <- rest = firsts (n - 1) (_onto done x) xs
  | otherwise = done

filled :: Ix i => (i, i) -> e -> Array i e
filled limits@(low, high) x = Array low high (_store (sizeOf limits) [] x)

array :: Ix i => (i, i) -> [(i, e)] -> Array i e
array limits changes = filled limits missing // changes

accumArray :: Ix i => (e -> a -> e) -> e -> (i, i) -> [(i, a)] -> Array i e
accumArray f z limits changes = accum f (filled limits z) changes

ixmap :: (Ix i, Ix j) => (i, i) -> (i -> j) -> Array j e -> Array i e
ixmap limits f table = listArray limits [table ! f i | i <- range limits]

(//) :: Ix i => Array i e -> [(i, e)] -> Array i e
Array low high store // changes = Array low high (_replace store (gather low high noChanges changes))

gather :: Ix i => i -> i -> Changes e -> [(i, e)] -> Changes e
gather low high done rest = done `seq` case rest of
  [] -> done
  (i, x) : more -> gather low high (_addChange done (_firstOffset low high i) x) more

-- Takes the changes in batches of a size like the array's, so that neither time nor space grows with their product.
accum :: Ix i => (e -> a -> e) -> Array i e -> [(i, a)] -> Array i e
accum f (Array low high first) changes = Array low high (batches first changes)
  where
    batches store [] = store
    batches store rest = batch store (_size store `quot` 4 + 1024) noChanges rest

    batch store n done ((i, x) : rest)
      | done `seq` n > (0 :: Int) = batch store (n - 1) (_addChange done (_firstOffset low high i) x) rest
    batch store _ done rest =
      let next = _replace store (foldl' combine noChanges (_groupChanges store done)) in next `seq` batches next rest

    combine done (offset, old, x : xs) = _addChange done offset $! foldl' f (f old x) xs

-- Reading them

(!) :: Ix i => Array i e -> i -> e
Array low high store ! i = _elementAt store low high i elementByIndex

elementByIndex :: Ix i => Store e -> i -> i -> i -> e
elementByIndex store low high i = _element store (index (low, high) i)

bounds :: Array i e -> (i, i)
bounds (Array low high _) = (low, high)

indices :: Ix i => Array i e -> [i]
indices (Array low high _) = range (low, high)

elems :: Array i e -> [e]
elems (Array _ _ store) = _elementsFrom store 0

assocs :: Ix i => Array i e -> [(i, e)]
assocs table = zip (indices table) (elems table)

-- An array like another, with other elements.
refilled :: Array i a -> [b] -> Array i b
refilled (Array low high store) list = Array low high (storeOf (_size store) list missing)

instance (Ix i, Eq e) => Eq (Array i e) where
  one == other = if null one then null other else bounds one == bounds other && elems one == elems other

instance (Ix i, Ord e) => Ord (Array i e) where
  compare one other = compare (assocs one) (assocs other)

instance (Ix i, Show i, Show e) => Show (Array i e) where
  showsPrec context table =
    showParen (context > 9) (showString "array " . showsPrec 11 (bounds table) . showChar ' ' . shows (assocs table))

instance (Ix i, Read i, Read e) => Read (Array i e) where
  readsPrec context = readParen (context > 10) $ \text ->
    [ (array limits changes, rest)
    | ("array", first) <- lex text, (limits, second) <- readsPrec 11 first, (changes, rest) <- readsPrec 11 second ]

instance Functor (Array i) where
  fmap f table = refilled table (map f (elems table))

instance Foldable (Array i) where
  foldr f z table = foldr f z (elems table)
  foldl f z table = foldl f z (elems table)
  toList table = elems table
  length (Array _ _ store) = _size store
  null table = length table == 0

instance Ix i => Traversable (Array i) where
  traverse f table = fmap (refilled table) (traverse f (elems table))
