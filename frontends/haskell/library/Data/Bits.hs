-- Integers as bits, in two's complement.
module Data.Bits (Bits (..), FiniteBits (..), bitDefault, testBitDefault, popCountDefault, toIntegralSized) where

import Base

infixl 8 `shift`, `rotate`, `shiftL`, `shiftR`, `unsafeShiftL`, `unsafeShiftR`, `rotateL`, `rotateR`
infixl 7 .&.
infixl 6 `xor`
infixl 5 .|.

class Eq a => Bits a where
  (.&.), (.|.), xor :: a -> a -> a
  complement :: a -> a
  shift, shiftL, shiftR, unsafeShiftL, unsafeShiftR, rotate, rotateL, rotateR :: a -> Int -> a
  zeroBits :: a
  bit :: Int -> a
  setBit, clearBit, complementBit :: a -> Int -> a
  testBit :: a -> Int -> Bool
  bitSizeMaybe :: a -> Maybe Int
  bitSize, popCount :: a -> Int
  isSigned :: a -> Bool
  shift x n = if n < 0 then shiftR x (negate n) else if n > 0 then shiftL x n else x
  shiftL x n = shift x n
  shiftR x n = shift x (negate n)
  unsafeShiftL = shiftL
  unsafeShiftR = shiftR
  rotate x n = if n < 0 then rotateR x (negate n) else if n > 0 then rotateL x n else x
  rotateL x n = rotate x n
  rotateR x n = rotate x (negate n)
  zeroBits = clearBit (bit 0) 0
  setBit x n = x .|. bit n
  clearBit x n = x .&. complement (bit n)
  complementBit x n = x `xor` bit n
  bitSize x = maybe (errorWithoutStackTrace "bitSize is undefined") id (bitSizeMaybe x)

class Bits a => FiniteBits a where
  finiteBitSize, countLeadingZeros, countTrailingZeros :: a -> Int
  countLeadingZeros x = length (takeWhile (not . testBit x) (reverse [0 .. finiteBitSize x - 1]))
  countTrailingZeros x = length (takeWhile (not . testBit x) [0 .. finiteBitSize x - 1])

bitDefault :: (Bits a, Num a) => Int -> a
bitDefault n = shiftL 1 n

testBitDefault :: (Bits a, Num a) => a -> Int -> Bool
testBitDefault x n = x .&. bit n /= 0

popCountDefault :: (Bits a, Num a) => a -> Int
popCountDefault x = length (takeWhile (/= 0) (iterate (\y -> y .&. (y - 1)) x))

toIntegralSized :: (Integral a, Integral b, Bits a, Bits b) => a -> Maybe b
toIntegralSized x = let y = fromIntegral x in if toInteger y == toInteger x then Just y else Nothing

-- A number of places to shift by, which is refused if it is negative.
places :: Int -> Int
places n = if n < 0 then _overflow () else n

-- The same for a type of at most 64 bits, where a longer shift changes nothing more.
fewPlaces :: Int -> Int
fewPlaces n = if n < 0 then _overflow () else if n > 64 then 64 else n

unsigned :: (FiniteBits a, Integral a) => a -> Integer
unsigned x = _narrowUnsigned (finiteBitSize x) (toInteger x)

rotated :: (FiniteBits a, Integral a) => a -> Int -> a
rotated x n = fromInteger (shiftL (unsigned x) left .|. shiftR (unsigned x) (finiteBitSize x - left))
  where
    left = n `mod` finiteBitSize x

leadingZeros, trailingZeros :: (FiniteBits a, Integral a) => a -> Int
leadingZeros x = finiteBitSize x - _bitLength (unsigned x)
trailingZeros x = popCount (complement x .&. (x - 1))

instance Bits Integer where
  (.&.) = _and
  (.|.) = _or
  xor = _xor
  complement x = -1 - x
  shiftL x n = _shiftLeft x (places n)
  shiftR x n = _shiftRight x (places n)
  rotate = shift
  zeroBits = 0
  bit = bitDefault
  testBit x n = odd (shiftR x n)
  bitSizeMaybe _ = Nothing
  popCount x = if x < 0 then negate (_popCount x) else _popCount x
  isSigned _ = True

instance Bits Int where
  (.&.) = _and
  (.|.) = _or
  xor = _xor
  complement x = -1 - x
  shiftL x n = _toInt (_shiftLeft (toInteger x) (fewPlaces n))
  shiftR x n = _shiftRight x (fewPlaces n)
  rotate = rotated
  zeroBits = 0
  bit = bitDefault
  testBit = testBitDefault
  bitSizeMaybe _ = Just 64
  popCount x = _popCount (unsigned x)
  isSigned _ = True

instance FiniteBits Int where
  finiteBitSize _ = 64
  countLeadingZeros = leadingZeros
  countTrailingZeros = trailingZeros

instance Width w => Bits (Sized w) where
  Sized x .&. Sized y = Sized (_and x y)
  Sized x .|. Sized y = Sized (_or x y)
  xor (Sized x) (Sized y) = Sized (_xor x y)
  complement (Sized x) = _wrap (-1 - x)
  shiftL (Sized x) n = _wrap (_shiftLeft x (fewPlaces n))
  shiftR (Sized x) n = Sized (_shiftRight x (fewPlaces n))
  rotate = rotated
  zeroBits = Sized 0
  bit = bitDefault
  testBit = testBitDefault
  bitSizeMaybe x = Just (_width x)
  popCount x = _popCount (unsigned x)
  isSigned x = (minBound `asTypeOf` x) < 0

instance Width w => FiniteBits (Sized w) where
  finiteBitSize = _width
  countLeadingZeros = leadingZeros
  countTrailingZeros = trailingZeros

deriving instance Bits Word
deriving instance FiniteBits Word

instance Bits Bool where
  (.&.) = (&&)
  (.|.) = (||)
  xor = (/=)
  complement = not
  shift x n = x && n == 0
  rotate x _ = x
  bit n = n == 0
  testBit x n = x && n == 0
  bitSizeMaybe _ = Just 1
  popCount = fromEnum
  isSigned _ = False

instance FiniteBits Bool where
  finiteBitSize _ = 1
