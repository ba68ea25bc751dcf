-- Data.Array and Data.Ix. An array is its bounds and a store, which runtime/arrays.c keeps by offsets.

infixl 9 !, //

-- The first field is there for comparisons alone, which go by the associations.
data Array i e = Array' [(i, e)] !i !i !Store

_array low high store = Array' (_associations low high store) low high store
_associations low high store = zip (range (low, high)) (_elements store)
_elements store = [_element store i | i <- _upTo 0 1 (_size store - 1)]

-- Indices. A wider tuple is taken as a pair of its first component and the others.

_asPair (a, b, c) = (a, (b, c))
_asPair (a, b, c, d) = (a, (b, c, d))
_asPair (a, b, c, d, e) = (a, (b, c, d, e))
_asPair other = other

range ((a, b), (a', b')) = [(i, j) | i <- range (a, a'), j <- range (b, b')]
range (low@(_, _, _), high) = [(i, j, k) | (i, (j, k)) <- _rangeOfPairs low high]
range (low@(_, _, _, _), high) = [(i, j, k, l) | (i, (j, k, l)) <- _rangeOfPairs low high]
range (low@(_, _, _, _, _), high) = [(i, j, k, l, m) | (i, (j, k, l, m)) <- _rangeOfPairs low high]
range (low, high) = [low .. high]

_rangeOfPairs low high = range (_asPair low, _asPair high)

inRange (low, high) i = case _asPair low of
  (a, b) | (a', b') <- _asPair high, (j, k) <- _asPair i -> inRange (a, a') j && inRange (b, b') k
  _ -> _between low high i

rangeSize (low, high) = _extent low high
index (low, high) i = _offset 0 low high i

_extent low high = case (_asPair low, _asPair high) of
  ((a, b), (a', b')) -> _extent a a' * _extent b b'
  _ -> max 0 (fromEnum high - fromEnum low + 1)

-- By Horner's rule: `outer` is the offset in the dimensions before these.
_offset outer low high i = outer `seq` case low of
  (a, b) | (a', b') <- high, (j, k) <- i -> _offset (_offset outer a a' j) b b' k
  (a, b, c) | (a', b', c') <- high, (j, k, l) <- i -> _offset (_offset (_offset outer a a' j) b b' k) c c' l
  (_, _, _, _) -> _offset outer (_asPair low) (_asPair high) (_asPair i)
  (_, _, _, _, _) -> _offset outer (_asPair low) (_asPair high) (_asPair i)
  _ -> _position outer low high i

-- Making arrays

_missing = error "(Array.!): undefined array element"

listArray (low, high) list = case _storeAtOnce size list of
  () -> _array low high $! _store size (firsts size [] list) _missing
  store -> _array low high store
  where
    size = _extent low high
    firsts n done rest
      | done `seq` n > 0, x : xs <- rest = firsts (n - 1) (_onto done x) xs
      | otherwise = done

_filled (low, high) x = _array low high $! _store (_extent low high) [] x

array limits changes = _filled limits _missing // changes
accumArray f z limits changes = accum f (_filled limits z) changes
ixmap limits f table = listArray limits [table ! f i | i <- range limits]

(//) (Array' _ low high store) changes = _array low high $! _replace store (gather [] changes)
  where
    gather done rest = done `seq` case rest of
      [] -> done
      change : more -> gather (_withChange low high done change) more

_withChange low high done change = done `seq` case change of (i, x) -> _addChange done (_offset 0 low high i) x

-- Takes the changes in batches of a size like the array's, so that neither time nor space grows with their product.
accum f (Array' _ low high first) changes = _array low high $! batches first changes
  where
    batches store [] = store
    batches store rest = batch store (_size store `quot` 4 + 1024) [] rest

    batch store n done (change : rest) | done `seq` n > 0 = batch store (n - 1) (_withChange low high done change) rest
    batch store _ done rest = batches (_replace store (foldl' combine [] (_groupChanges store done))) rest

    combine done (offset, old, x : xs) = _addChange done offset $! foldl' f (f old x) xs

-- Reading them

(!) (Array' _ low high store) i = _elementAt store low high i _elementByOffset
_elementByOffset store low high i = _element store (_offset 0 low high i)

bounds (Array' _ low high _) = (low, high)
indices table = range (bounds table)
elems (Array' _ _ _ store) = _elements store
assocs (Array' _ low high store) = _associations low high store
