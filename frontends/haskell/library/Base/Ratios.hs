-- Ratios. One is always in its lowest terms, with a positive denominator.

infixl 7 %, :%

data Ratio a = !a :% !a deriving (Eq)
type Rational = Ratio Integer

(%) :: Integral a => a -> a -> Ratio a
m % n = _reduced (m * signum n) (abs n)

_reduced :: Integral a => a -> a -> Ratio a
_reduced m n = if n == 0 then _ratioZeroDenominator () else let d = gcd m n in quot m d :% quot n d

instance Integral a => Ord (Ratio a) where
  compare (a :% b) (c :% d) = compare (a * d) (c * b)
  (a :% b) < (c :% d) = a * d < c * b
  (a :% b) <= (c :% d) = a * d <= c * b

instance Integral a => Num (Ratio a) where
  (a :% b) + (c :% d) = _reduced (a * d + c * b) (b * d)
  (a :% b) - (c :% d) = _reduced (a * d - c * b) (b * d)
  (a :% b) * (c :% d) = _reduced (a * c) (b * d)
  negate (a :% b) = negate a :% b
  abs (a :% b) = abs a :% b
  signum (a :% _) = signum a :% 1
  fromInteger n = fromInteger n :% 1
  _sum list = sumFrom 0 list
  _product list = productFrom 1 list

instance Integral a => Real (Ratio a) where
  toRational (a :% b) = toInteger a :% toInteger b

instance Integral a => Fractional (Ratio a) where
  (a :% b) / (c :% d) = (a * d) % (b * c)
  recip (a :% b)
    | a == 0 = _ratioZeroDenominator ()
    | otherwise = if a < 0 then negate b :% negate a else b :% a
  fromRational (a :% b) = fromInteger a % fromInteger b

instance Integral a => RealFrac (Ratio a) where
  properFraction (a :% b) = let (q, r) = quotRem a b in (fromIntegral q, r :% b)

instance Integral a => Enum (Ratio a) where
  succ x = x + 1
  pred x = x - 1
  toEnum = fromIntegral
  fromEnum = truncate
  enumFrom = _fractionsFrom
  enumFromThen = _fractionsFromThen
  enumFromTo = _fractionsFromTo
  enumFromThenTo = _fractionsFromThenTo

instance Show a => Show (Ratio a) where
  showsPrec context (a :% b) = showParen (context > 7) (showsPrec 8 a . showString " % " . showsPrec 8 b)

instance (Integral a, Read a) => Read (Ratio a) where
  readsPrec context = readParen (context > 7) $ \text ->
    [(a % b, rest) | (a, sign) <- readsPrec 8 text, ("%", after) <- lex sign, (b, rest) <- readsPrec 8 after]
