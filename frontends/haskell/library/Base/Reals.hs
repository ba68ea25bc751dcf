-- Double and Float.

data Double
data Float

_realToRational :: RealFloat a => a -> Rational
_realToRational x = case decodeFloat x of (m, e) -> if e >= 0 then _shiftLeft m e :% 1 else m % _shiftLeft 1 (negate e)

_realParts :: (RealFloat a, Integral b) => a -> (b, a)
_realParts x = n `seq` (fromInteger n, if x == fromInteger n then 0 else x - fromInteger n)
  where
    n = _truncate x

-- These two choose the formula that loses the fewest digits.
_log1pexp, _log1mexp :: RealFloat a => a -> a
_log1pexp x = if x <= 18 then log1p (exp x) else if x <= 100 then x + exp (negate x) else x
_log1mexp x = if x > negate (log 2) then log (negate (expm1 x)) else log1p (negate (exp x))

-- Double

instance Eq Double where
  (==) = _equal
  (/=) = _notEqual

instance Ord Double where
  compare = _compare
  (<) = _less
  (<=) = _lessEqual
  (>) = _greater
  (>=) = _greaterEqual

instance Num Double where
  (+) = _add
  (-) = _subtract
  (*) = _multiply
  negate = _negateReal
  abs = _absReal
  signum = _sign
  fromInteger = _toDouble
  _sum list = sumFrom 0 list
  _product list = productFrom 1 list

instance Real Double where
  toRational = _realToRational
  _toFractional x = _fromDouble x

instance Fractional Double where
  (/) = _divide
  fromRational (m :% n) = _ratioToDouble m n
  _fromDouble = _toDouble

instance Floating Double where
  pi = 3.141592653589793
  (**) = _power
  exp = _exp
  log = _log
  sqrt = _sqrt
  sin = _sin
  cos = _cos
  tan = _tan
  asin = _asin
  acos = _acos
  atan = _atan
  sinh = _sinh
  cosh = _cosh
  tanh = _tanh
  asinh = _asinh
  acosh = _acosh
  atanh = _atanh
  log1p = _log1p
  expm1 = _expm1
  log1pexp = _log1pexp
  log1mexp = _log1mexp

instance RealFrac Double where
  properFraction = _realParts
  truncate x = fromInteger (_truncate x)
  round x = fromInteger (_round x)
  ceiling x = fromInteger (_ceiling x)
  floor x = fromInteger (_floor x)

instance RealFloat Double where
  floatRadix _ = 2
  floatDigits _ = 53
  floatRange _ = (-1021, 1024)
  decodeFloat = _decodeReal
  encodeFloat = _encodeDouble
  isNaN = _isNaN
  isInfinite = _isInfinite
  isDenormalized = _isDenormalized
  isNegativeZero = _isNegativeZero
  isIEEE _ = True

instance Enum Double where
  succ x = x + 1
  pred x = x - 1
  toEnum = fromIntegral
  fromEnum = truncate
  enumFrom = _fractionsFrom
  enumFromThen = _fractionsFromThen
  enumFromTo = _fractionsFromTo
  enumFromThenTo = _fractionsFromThenTo

-- Float

instance Eq Float where
  (==) = _equal
  (/=) = _notEqual

instance Ord Float where
  compare = _compare
  (<) = _less
  (<=) = _lessEqual
  (>) = _greater
  (>=) = _greaterEqual

instance Num Float where
  (+) = _add
  (-) = _subtract
  (*) = _multiply
  negate = _negateReal
  abs = _absReal
  signum = _sign
  fromInteger = _toFloat
  _sum list = sumFrom 0 list
  _product list = productFrom 1 list

instance Real Float where
  toRational = _realToRational
  _toFractional x = _fromDouble (_toDouble x)

instance Fractional Float where
  (/) = _divide
  fromRational (m :% n) = _ratioToFloat m n
  _fromDouble = _toFloat

instance Floating Float where
  pi = 3.141592653589793
  (**) = _power
  exp = _exp
  log = _log
  sqrt = _sqrt
  sin = _sin
  cos = _cos
  tan = _tan
  asin = _asin
  acos = _acos
  atan = _atan
  sinh = _sinh
  cosh = _cosh
  tanh = _tanh
  asinh = _asinh
  acosh = _acosh
  atanh = _atanh
  log1p = _log1p
  expm1 = _expm1
  log1pexp = _log1pexp
  log1mexp = _log1mexp

instance RealFrac Float where
  properFraction = _realParts
  truncate x = fromInteger (_truncate x)
  round x = fromInteger (_round x)
  ceiling x = fromInteger (_ceiling x)
  floor x = fromInteger (_floor x)

instance RealFloat Float where
  floatRadix _ = 2
  floatDigits _ = 24
  floatRange _ = (-125, 128)
  decodeFloat = _decodeReal
  encodeFloat = _encodeFloat
  isNaN = _isNaN
  isInfinite = _isInfinite
  isDenormalized = _isDenormalized
  isNegativeZero = _isNegativeZero
  isIEEE _ = True

instance Enum Float where
  succ x = x + 1
  pred x = x - 1
  toEnum = fromIntegral
  fromEnum = truncate
  enumFrom = _fractionsFrom
  enumFromThen = _fractionsFromThen
  enumFromTo = _fractionsFromTo
  enumFromThenTo = _fractionsFromThenTo
