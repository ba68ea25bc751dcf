-- Bounds, ranges and indices.

class Bounded a where
  minBound, maxBound :: a

class Enum a where
  succ, pred :: a -> a
  toEnum :: Int -> a
  fromEnum :: a -> Int
  enumFrom :: a -> [a]
  enumFromThen, enumFromTo :: a -> a -> [a]
  enumFromThenTo :: a -> a -> a -> [a]
  succ x = toEnum (fromEnum x + 1)
  pred x = toEnum (fromEnum x - 1)
  enumFrom x = map toEnum [fromEnum x ..]
  enumFromThen x y = map toEnum [fromEnum x, fromEnum y ..]
  enumFromTo x z = map toEnum [fromEnum x .. fromEnum z]
  enumFromThenTo x y z = map toEnum [fromEnum x, fromEnum y .. fromEnum z]

instance Enum Integer where
  succ n = n + 1
  pred n = n - 1
  toEnum = toInteger
  fromEnum = fromInteger
  enumFrom x = _onwards x 1
  enumFromThen x y = _onwards x (y - x)
  enumFromTo x z = if x > z then [] else x : enumFromTo (x + 1) z
  enumFromThenTo x y z = if y >= x then _upTo x (y - x) z else _downTo x (y - x) z

_onwards :: Integer -> Integer -> [Integer]
_onwards n step = n `seq` (n : _onwards (n + step) step)

_upTo, _downTo :: Integer -> Integer -> Integer -> [Integer]
_upTo n step end = if n > end then [] else n : _upTo (n + step) step end
_downTo n step end = if n < end then [] else n : _downTo (n + step) step end

-- The bounds of Int are too large to be held in one word, so comparing with them is slow, and is avoided.
instance Enum Int where
  succ n
    | n + 1 < n = errorWithoutStackTrace "Prelude.Enum.succ{Int}: tried to take `succ' of maxBound"
    | otherwise = n + 1
  pred n
    | n - 1 > n = errorWithoutStackTrace "Prelude.Enum.pred{Int}: tried to take `pred' of minBound"
    | otherwise = n - 1
  toEnum n = n
  fromEnum n = n
  enumFrom x = if x < 1000000000000000000 then x : enumFrom (x + 1) else enumFromTo x maxBound
  enumFromThen x y = _intsFrom x (_subtract y x)

  -- The step, and the first number past the end, may not fit an Int.
  enumFromTo x z = if x > z then [] else x : enumFromTo (_add x 1) z
  enumFromThenTo x y z = _coerce [toInteger x, toInteger y .. toInteger z]

-- The number and the step are taken as Integers.
_intsFrom :: Int -> Int -> [Int]
_intsFrom n step
  | step `seq` (n < 1000000000000000000 && n > -1000000000000000000 || n <= maxBound && n >= minBound) =
      n : _intsFrom (_add n step) step
  | otherwise = []

instance Enum Char where
  succ c = if c == maxBound then errorWithoutStackTrace "Prelude.Enum.Char.succ: bad argument" else _chr (ord c + 1)
  pred c = if c == minBound then errorWithoutStackTrace "Prelude.Enum.Char.pred: bad argument" else _chr (ord c - 1)
  toEnum = _chr
  fromEnum = ord
  enumFrom = _boundedFrom
  enumFromThen = _boundedFromThen

_boundedFrom :: (Enum a, Bounded a) => a -> [a]
_boundedFrom x = [x .. maxBound]

_boundedFromThen :: (Enum a, Bounded a, Ord a) => a -> a -> [a]
_boundedFromThen x y = [x, y .. if y >= x then maxBound else minBound]

-- A range of fractions multiplies its step, so that errors do not add up, and goes up to half a step past its end.
_fractionsFrom :: Fractional a => a -> [a]
_fractionsFrom x = from 0
  where
    from k = let next = x + k in next `seq` (next : from (k + 1))

_fractionsFromThen :: Fractional a => a -> a -> [a]
_fractionsFromThen x y = from 0
  where
    step = y - x
    from k = let next = x + k * step in next `seq` (next : from (k + 1))

_fractionsFromTo :: (Fractional a, Ord a) => a -> a -> [a]
_fractionsFromTo x z = takeWhile (<= z + 1 / 2) (_fractionsFrom x)

_fractionsFromThenTo :: (Fractional a, Ord a) => a -> a -> a -> [a]
_fractionsFromThenTo x y z = takeWhile (if y >= x then (<= end) else (>= end)) (_fractionsFromThen x y)
  where
    end = z + (y - x) / 2

-- Indices

class Ord a => Ix a where
  range :: (a, a) -> [a]
  index :: (a, a) -> a -> Int
  inRange :: (a, a) -> a -> Bool
  rangeSize :: (a, a) -> Int
  rangeSize limits@(_, high) = if inRange limits high then index limits high + 1 else 0

  -- The index of a tuple by Horner's rule. It takes the offset in the dimensions before this one, and the two bounds.
  _offset :: Int -> a -> a -> a -> Int
  _offset = _offsetByIndex

  -- The same with no dimension before.
  _firstOffset :: a -> a -> a -> Int
  _firstOffset low high i = _offset 0 low high i

_offsetByIndex :: Ix a => Int -> a -> a -> a -> Int
_offsetByIndex outer low high i
  | inRange (low, high) i = outer * rangeSize (low, high) + index (low, high) i
  | otherwise = _indexError ()

-- A primitive for integers and characters. It calls the function for an index that is out of range or very large.
_offsetOr :: Int -> a -> a -> a -> (Int -> a -> a -> a -> Int) -> Int

_indexError :: () -> a
_indexError _ = errorWithoutStackTrace "Error in array index"

_indexOf :: (Ord a, Enum a, Show a) => String -> (a, a) -> a -> Int
_indexOf name limits@(low, high) i
  | low <= i && i <= high = fromEnum i - fromEnum low
  | otherwise =
      errorWithoutStackTrace ("Ix{" ++ name ++ "}.index: Index (" ++ shows i ") out of range (" ++ shows limits ")")

instance Ix Int where
  range (low, high) = [low .. high]
  index limits i = _indexOf "Int" limits i
  inRange (low, high) i = low <= i && i <= high
  rangeSize (low, high) = if low <= high then high - low + 1 else 0
  _offset outer low high i = _offsetOr outer low high i _offsetByIndex
  _firstOffset low high i = if low <= i && i <= high then i - low else _indexError ()

instance Ix Integer where
  range (low, high) = [low .. high]
  index limits i = _indexOf "Integer" limits i
  inRange (low, high) i = low <= i && i <= high
  _offset outer low high i = _offsetOr outer low high i _offsetByIndex

instance Ix Char where
  range (low, high) = [low .. high]
  index limits i = _indexOf "Char" limits i
  inRange (low, high) i = low <= i && i <= high
  _offset outer low high i = _offsetOr outer low high i _offsetByIndex

instance (Ix a, Ix b) => Ix (a, b) where
  range ((a, b), (a', b')) = [(i, j) | i <- range (a, a'), j <- range (b, b')]
  index (low, high) i = _offset 0 low high i
  inRange ((a, b), (a', b')) (i, j) = inRange (a, a') i && inRange (b, b') j
  _offset outer (a, b) (a', b') (i, j) = _offset (_offset outer a a' i) b b' j

instance (Ix a, Ix b, Ix c) => Ix (a, b, c) where
  range ((a, b, c), (a', b', c')) = [(i, j, k) | i <- range (a, a'), j <- range (b, b'), k <- range (c, c')]
  index (low, high) i = _offset 0 low high i
  inRange ((a, b, c), (a', b', c')) (i, j, k) = inRange (a, a') i && inRange (b, b') j && inRange (c, c') k
  _offset outer (a, b, c) (a', b', c') (i, j, k) = _offset (_offset (_offset outer a a' i) b b' j) c c' k
