-- Integer, Int, and the other integers of a fixed width.

data Integer
data Int

instance Eq Integer where
  (==) = _equal
  (/=) = _notEqual

instance Ord Integer where
  compare = _compare
  (<) = _less
  (<=) = _lessEqual
  (>) = _greater
  (>=) = _greaterEqual

instance Num Integer where
  (+) = _add
  (-) = _subtract
  (*) = _multiply
  abs n = if n < 0 then 0 - n else n
  signum = _sign
  fromInteger n = n
  _sum list = sumFrom 0 list
  _product list = productFrom 1 list

instance Real Integer where
  toRational n = n :% 1

instance Integral Integer where
  quot = _quot
  rem = _rem
  div = _div
  mod = _mod
  quotRem = _quotRem
  divMod = _divMod
  toInteger n = n
  _commonDivisor = _gcd

instance Eq Int where
  (==) = _equal
  (/=) = _notEqual

instance Ord Int where
  compare = _compare
  (<) = _less
  (<=) = _lessEqual
  (>) = _greater
  (>=) = _greaterEqual

instance Bounded Int where
  minBound = -9223372036854775807 - 1
  maxBound = 9223372036854775807

instance Num Int where
  (+) = _intAdd
  (-) = _intSubtract
  (*) = _intMultiply
  abs n = if n < 0 then 0 - n else n
  signum = _sign
  fromInteger = _toInt
  _sum list = sumFrom 0 list
  _product list = productFrom 1 list

instance Real Int where
  toRational n = toInteger n :% 1

instance Integral Int where
  quot = _intQuot
  rem = _rem
  div = _intDiv
  mod = _mod
  quotRem = _quotRem
  divMod = _divMod
  toInteger = _coerce
  _commonDivisor m n = _toInt (_gcd m n)

-- A zero or a NaN is its own sign.
_sign :: Real a => a -> a
_sign x = if x < 0 then -1 else if x > 0 then 1 else x

_quotRem, _divMod :: Integral a => a -> a -> (a, a)
_quotRem m n = let { q = quot m n; r = rem m n } in q `seq` r `seq` (q, r)
_divMod m n = let { q = div m n; r = mod m n } in q `seq` r `seq` (q, r)

-- An integer within the bounds of the type `w`. Word, Word8, Int8 and the others get their instances from this one.
newtype Sized w = Sized Integer deriving (Eq, Ord)

-- The methods that take a `Sized w` do not evaluate it.
class Width w where
  _wrap :: Integer -> Sized w
  _width :: Sized w -> Int
  _widthName :: Sized w -> String

instance Width w => Bounded (Sized w) where
  minBound = if _wrap (-1) < (0 :: Sized w) then _wrap (_shiftLeft 1 (_width (0 :: Sized w) - 1)) else 0
  maxBound = minBound - 1

instance Width w => Num (Sized w) where
  Sized m + Sized n = _wrap (m + n)
  Sized m - Sized n = _wrap (m - n)
  Sized m * Sized n = _wrap (m * n)
  abs (Sized n) = _wrap (abs n)
  signum (Sized n) = Sized (signum n)
  fromInteger = _wrap
  _sum list = sumFrom 0 list
  _product list = productFrom 1 list

instance Width w => Real (Sized w) where
  toRational (Sized n) = n :% 1

instance Width w => Integral (Sized w) where
  quot (Sized m) (Sized n) = _unwrapped (quot m n)
  rem (Sized m) (Sized n) = Sized (rem m n)
  div (Sized m) (Sized n) = _unwrapped (div m n)
  mod (Sized m) (Sized n) = Sized (mod m n)
  quotRem = _quotRem
  divMod = _divMod
  toInteger (Sized n) = n

_unwrapped :: Width w => Integer -> Sized w
_unwrapped n = let result = _wrap n in if toInteger result == n then result else _overflow ()

instance Width w => Enum (Sized w) where
  succ x = if x == maxBound then _enumError "succ" x "tried to take `succ' of maxBound" else x + 1
  pred x = if x == minBound then _enumError "pred" x "tried to take `pred' of minBound" else x - 1
  toEnum n
    | toInteger result == toInteger n = result
    | otherwise = _enumError "toEnum" result ("tag (" ++ shows n ") is outside of bounds " ++ show limits)
    where
      result = fromIntegral n
      limits = (toInteger (minBound `asTypeOf` result), toInteger (maxBound `asTypeOf` result))
  fromEnum x@(Sized n)
    | n <= toInteger (maxBound :: Int) = fromInteger n
    | otherwise = _enumError "fromEnum" x ("value (" ++ shows n ") is outside of Int's bounds " ++ show limits)
    where
      limits = (minBound :: Int, maxBound :: Int)
  enumFrom = _boundedFrom
  enumFromThen = _boundedFromThen
  enumFromTo (Sized x) (Sized z) = map Sized [x .. z]
  enumFromThenTo (Sized x) (Sized y) (Sized z) = map Sized [x, y .. z]

_enumError :: Width w => String -> Sized w -> String -> a
_enumError method x text = errorWithoutStackTrace ("Enum." ++ method ++ "{" ++ _widthName x ++ "}: " ++ text)

instance Width w => Ix (Sized w) where
  range (low, high) = [low .. high]
  inRange (low, high) i = _between low high i
  index (low, high) i = if _between low high i then fromInteger (toInteger i - toInteger low) else _indexError ()

newtype Word = Word (Sized Word) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix)

instance Width Word where
  _wrap n = Sized (_narrowUnsigned 64 n)
  _width _ = 64
  _widthName _ = "Word"
