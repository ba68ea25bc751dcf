-- Unsigned integers that wrap.
module Data.Word
  ( Word, Word8, Word16, Word32, Word64
  , byteSwap16, byteSwap32, byteSwap64, bitReverse8, bitReverse16, bitReverse32, bitReverse64
  ) where

import Base
import Data.Bits

newtype Word8 = Word8 (Sized Word8) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix, Bits, FiniteBits)

instance Width Word8 where
  _wrap n = Sized (_narrowUnsigned 8 n)
  _width _ = 8
  _widthName _ = "Word8"

instance Show Word8 where
  showsPrec = _showsIntegral

instance Read Word8 where
  readsPrec = _readsIntegral

newtype Word16 = Word16 (Sized Word16) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix, Bits, FiniteBits)

instance Width Word16 where
  _wrap n = Sized (_narrowUnsigned 16 n)
  _width _ = 16
  _widthName _ = "Word16"

instance Show Word16 where
  showsPrec = _showsIntegral

instance Read Word16 where
  readsPrec = _readsIntegral

newtype Word32 = Word32 (Sized Word32) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix, Bits, FiniteBits)

instance Width Word32 where
  _wrap n = Sized (_narrowUnsigned 32 n)
  _width _ = 32
  _widthName _ = "Word32"

instance Show Word32 where
  showsPrec = _showsIntegral

instance Read Word32 where
  readsPrec = _readsIntegral

newtype Word64 = Word64 (Sized Word64) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix, Bits, FiniteBits)

instance Width Word64 where
  _wrap n = Sized (_narrowUnsigned 64 n)
  _width _ = 64
  _widthName _ = "Word64"

instance Show Word64 where
  showsPrec = _showsIntegral

instance Read Word64 where
  readsPrec = _readsIntegral

-- Reverses the order of a word's groups of so many bits.
reversedBy :: (FiniteBits a, Num a) => Int -> a -> a
reversedBy size x = foldl' next 0 [0, size .. finiteBitSize x - 1]
  where
    next done place = shiftL done size .|. shiftR x place .&. (bit size - 1)

byteSwap16 :: Word16 -> Word16
byteSwap16 = reversedBy 8

byteSwap32 :: Word32 -> Word32
byteSwap32 = reversedBy 8

byteSwap64 :: Word64 -> Word64
byteSwap64 = reversedBy 8

bitReverse8 :: Word8 -> Word8
bitReverse8 = reversedBy 1

bitReverse16 :: Word16 -> Word16
bitReverse16 = reversedBy 1

bitReverse32 :: Word32 -> Word32
bitReverse32 = reversedBy 1

bitReverse64 :: Word64 -> Word64
bitReverse64 = reversedBy 1
