-- What the machine and runtime/ provide. A signature without equations declares the primitive of that name, which
-- runtime/primitives.c finds. Each evaluates all its arguments, from left to right, unless its line says otherwise.
--
-- Int and Integer have one representation, so "an integer" below is either. "A real" is a Double or a Float, and
-- knows which it is. Where a type is left open, it is up to the caller to pass what the comment asks for.

infixr 0 `seq`

seq :: a -> b -> b
_coerce :: a -> b -- unchecked; it evaluates nothing and costs nothing

-- The machine's instructions, on two Integers, two Doubles or two Floats.
_add, _subtract, _multiply :: a -> a -> a
_divide :: a -> a -> a -- reals only
_quot, _div :: Integer -> Integer -> Integer
_rem, _mod :: a -> a -> a -- integers only

-- The same instructions for Int. The first three wrap at 64 bits, and the others raise Overflow for minBound and -1.
_intAdd, _intSubtract, _intMultiply, _intQuot, _intDiv :: Int -> Int -> Int

-- Structural, and as lazy as derived instances are. On two reals they follow IEEE 754, and `_compare` with a NaN is GT.
_equal, _notEqual, _less, _lessEqual, _greater, _greaterEqual :: a -> a -> Bool
_compare :: a -> a -> Ordering

-- Constructors

_rank :: a -> Int -- the place of a value's constructor in its type, from 0
_like :: a -> Int -> a -- the constructor without fields at that place, in the type of the first argument

-- Integers

_toInt :: a -> Int -- the low 64 bits of an integer, signed
_narrowSigned, _narrowUnsigned :: Int -> a -> b -- so many low bits of an integer, 64 at the most
_gcd :: a -> a -> a -- never negative
_digits :: a -> [Char] -> [Char] -- an integer in decimal, with its sign, before a string that is not evaluated

-- Bits of integers, in two's complement of unbounded width. A count of bits is not negative.
_and, _or, _xor :: a -> a -> a
_shiftLeft, _shiftRight :: a -> Int -> a -- nothing is lost on the left, so narrow the result
_popCount, _bitLength :: a -> Int -- of the absolute value

-- Reals

_toDouble :: a -> Double -- from an integer or a real
_toFloat :: a -> Float
_ratioToDouble :: Integer -> Integer -> Double -- numerator and denominator, correctly rounded; n/0 is infinite or NaN
_ratioToFloat :: Integer -> Integer -> Float
_encodeDouble :: Integer -> Int -> Double -- as encodeFloat
_encodeFloat :: Integer -> Int -> Float
_decodeReal :: a -> (Integer, Int) -- as decodeFloat
_truncate, _round, _floor, _ceiling :: a -> Integer -- `_round` takes a half to the even neighbour
_isNaN, _isInfinite, _isNegativeZero, _isDenormalized :: a -> Bool

_negateReal, _absReal, _sqrt, _exp, _log, _expm1, _log1p :: a -> a
_sin, _cos, _tan, _asin, _acos, _atan, _sinh, _cosh, _tanh, _asinh, _acosh, _atanh :: a -> a
_power :: a -> a -> a -- as (**)

_shortestDigits :: a -> ([Int], Int) -- as floatToDigits 10, of the absolute value
_showReal :: a -> [Char] -> [Char] -- as showFloat, before a string that is not evaluated

-- Characters

ord :: Char -> Int
_chr :: Int -> Char -- fails outside 0 to 0x10FFFF, with the message of `chr`
toUpper, toLower, toTitle :: Char -> Char
_category :: Char -> Int -- the place of its GeneralCategory

-- Strings. Base/Exception.hs and Base/IO.hs declare the primitives for errors and for effects.

-- Builds a cell around an evaluated head and tail, which `seq` cannot promise when arguments are passed by name.
_strictlyOnto :: [a] -> a -> [a]
