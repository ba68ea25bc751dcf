-- The numeric classes, and the functions that work on any number.
-- A method whose name starts with `_` is hidden from programs. It lets the built-in types take a faster way.

infixr 8 ^, ^^, **
infixl 7 *, /, `quot`, `rem`, `div`, `mod`
infixl 6 +, -

class Num a where
  (+), (-), (*) :: a -> a -> a
  negate, abs, signum :: a -> a
  fromInteger :: Integer -> a
  _sum, _product :: [a] -> a
  x - y = x + negate y
  negate x = 0 - x
  _sum list = foldl (+) 0 list
  _product list = foldl (*) 1 list

class (Num a, Ord a) => Real a where
  toRational :: a -> Rational
  _toFractional :: Fractional b => a -> b
  _toFractional x = fromRational (toRational x)

class (Real a, Enum a) => Integral a where
  quot, rem, div, mod :: a -> a -> a
  quotRem, divMod :: a -> a -> (a, a)
  toInteger :: a -> Integer
  _commonDivisor :: a -> a -> a
  quot m n = fst (quotRem m n)
  rem m n = snd (quotRem m n)
  div m n = fst (divMod m n)
  mod m n = snd (divMod m n)
  divMod m n = case quotRem m n of (q, r) -> if signum r == negate (signum n) then (q - 1, r + n) else (q, r)
  _commonDivisor m n = euclid (abs m) (abs n)
    where
      euclid a b = if b == 0 then a else euclid b (a `rem` b)

class Num a => Fractional a where
  (/) :: a -> a -> a
  recip :: a -> a
  fromRational :: Rational -> a
  _fromDouble :: Double -> a
  x / y = x * recip y
  recip x = 1 / x
  _fromDouble x = fromRational (toRational x)

class Fractional a => Floating a where
  pi :: a
  exp, log, sqrt, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh :: a -> a
  log1p, expm1, log1pexp, log1mexp :: a -> a
  (**), logBase :: a -> a -> a
  sqrt x = x ** 0.5
  x ** y = exp (log x * y)
  logBase base x = log x / log base
  tan x = sin x / cos x
  tanh x = sinh x / cosh x
  log1p x = log (1 + x)
  expm1 x = exp x - 1
  log1pexp x = log1p (exp x)
  log1mexp x = log1p (negate (exp x))

class (Real a, Fractional a) => RealFrac a where
  properFraction :: Integral b => a -> (b, a)
  truncate, round, ceiling, floor :: Integral b => a -> b
  truncate x = fst (properFraction x)
  ceiling x = case properFraction x of (n, part) -> if part > 0 then n + 1 else n
  floor x = case properFraction x of (n, part) -> if part < 0 then n - 1 else n
  round x = case properFraction x of
    (n, part)
      | abs part < 0.5 || abs part == 0.5 && even n -> n
      | otherwise -> if part < 0 then n - 1 else n + 1

class (RealFrac a, Floating a) => RealFloat a where
  floatRadix :: a -> Integer
  floatDigits, exponent :: a -> Int
  floatRange :: a -> (Int, Int)
  decodeFloat :: a -> (Integer, Int)
  encodeFloat :: Integer -> Int -> a
  significand :: a -> a
  scaleFloat :: Int -> a -> a
  isNaN, isInfinite, isDenormalized, isNegativeZero, isIEEE :: a -> Bool
  atan2 :: a -> a -> a
  exponent x = case decodeFloat x of (m, e) -> if m == 0 then 0 else e + floatDigits x
  significand x = encodeFloat (fst (decodeFloat x)) (negate (floatDigits x))
  scaleFloat k x
    | k == 0 || x == 0 || isNaN x || isInfinite x = x
    | otherwise = case decodeFloat x of (m, e) -> encodeFloat m (e + max (-1000000) (min 1000000 k))
  atan2 y x
    | x > 0 = atan (y / x)
    | isNaN x || isNaN y = x + y
    | y < 0 || isNegativeZero y = negate (atan2 (negate y) x)
    | y > 0 = if x == 0 then pi / 2 else pi + atan (y / x)
    | otherwise = if x < 0 || isNegativeZero x then pi else y

-- For the types whose `+` and `*` need both operands, so that nothing is lost by adding at once.
sumFrom, productFrom :: Num a => a -> [a] -> a
sumFrom total list = total `seq` case list of
  [] -> total
  x : xs -> sumFrom (total + x) xs
productFrom total list = total `seq` case list of
  [] -> total
  x : xs -> productFrom (total * x) xs

subtract :: Num a => a -> a -> a
subtract m n = n - m

even, odd :: Integral a => a -> Bool
even n = n `rem` 2 == 0
odd n = n `rem` 2 /= 0

gcd, lcm :: Integral a => a -> a -> a
gcd = _commonDivisor
lcm m n = if n == 0 || m == 0 then 0 else abs (m `quot` gcd m n * n)

(^) :: (Num a, Integral b) => a -> b -> a
x ^ n
  | n > 0 = _repeated (*) x n
  | n == 0 = 1
  | otherwise = errorWithoutStackTrace "Negative exponent"

(^^) :: (Fractional a, Integral b) => a -> b -> a
x ^^ n = if n >= 0 then x ^ n else recip (x ^ negate n)

-- Combines a positive number of copies by squaring. The order of the operations decides how a Double is rounded.
_repeated :: Integral b => (a -> a -> a) -> a -> b -> a
_repeated times x n
  | n == 1 = x
  | even n = _repeated times (times x x) (n `quot` 2)
  | otherwise = onto x (times x x) (n `quot` 2)
  where
    onto result square k
      | k == 1 = times square result
      | even k = onto result (times square square) (k `quot` 2)
      | otherwise = onto (times square result) (times square square) (k `quot` 2)

fromIntegral :: (Integral a, Num b) => a -> b
fromIntegral n = fromInteger (toInteger n)

realToFrac :: (Real a, Fractional b) => a -> b
realToFrac = _toFractional
