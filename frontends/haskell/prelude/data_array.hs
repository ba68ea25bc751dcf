-- Data.Array and Data.Ix. An array is its bounds and a store, which runtime/arrays.c keeps by offsets.

infixl 9 !, //

data Array i e = Array' !i !i !Store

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

inRange (low, high) i = case (_asPair low, _asPair high, _asPair i) of
  ((a, b), (a', b'), (j, k)) -> inRange (a, a') j && inRange (b, b') k
  _ -> _between low high i

rangeSize (low, high) = _extent low high
index (low, high) i = _offset low high i

_extent low high = case (_asPair low, _asPair high) of
  ((a, b), (a', b')) -> _extent a a' * _extent b b'
  _ -> max 0 (fromEnum high - fromEnum low + 1)

_offset low high i = case _asPair low of
  (a, b) | (a', b') <- _asPair high, (j, k) <- _asPair i -> _offset a a' j * _extent b b' + _offset b b' k
  _ -> _position low high i

-- Making arrays

_missing = error "(Array.!): undefined array element"

listArray (low, high) list = Array' low high (_store size (firsts size [] list) _missing)
  where
    size = _extent low high
    firsts n done rest
      | done `seq` n > 0, x : xs <- rest = firsts (n - 1) (_onto done x) xs
      | otherwise = done

_filled (low, high) x = Array' low high (_store (_extent low high) [] x)

array limits changes = _filled limits _missing // changes
accumArray f z limits changes = accum f (_filled limits z) changes
ixmap limits f table = listArray limits [table ! f i | i <- range limits]

Array' low high store // changes = Array' low high (_replace store (foldl' (_withChange low high) [] changes))

_withChange low high done (i, x) = _addChange done (_offset low high i) x

-- Takes the changes in batches as long as the array, so that neither time nor space grows with their product.
accum f (Array' low high first) changes = Array' low high (batches first changes)
  where
    batches store [] = store
    batches store rest = batch store (_size store + 1024) [] rest

    batch store n done (change : rest) | done `seq` n > 0 = batch store (n - 1) (_withChange low high done change) rest
    batch store _ done rest = batches (_replace store (foldl' combine [] (_groupChanges store done))) rest

    combine done (offset, old, x : xs) = _addChange done offset $! foldl' f (f old x) xs

-- Reading them

Array' low high store ! i = _element store (_offset low high i)

bounds (Array' low high _) = (low, high)
indices table = range (bounds table)
elems (Array' _ _ store) = map (_element store) [0 .. _size store - 1]
assocs table = zip (indices table) (elems table)
