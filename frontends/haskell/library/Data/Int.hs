-- Signed integers that wrap.
module Data.Int (Int, Int8, Int16, Int32, Int64) where

import Base
import Data.Bits

newtype Int8 = Int8 (Sized Int8) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix, Bits, FiniteBits)

instance Width Int8 where
  _wrap n = Sized (_narrowSigned 8 n)
  _width _ = 8
  _widthName _ = "Int8"

instance Show Int8 where
  showsPrec = _showsIntegral

instance Read Int8 where
  readsPrec = _readsIntegral

newtype Int16 = Int16 (Sized Int16) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix, Bits, FiniteBits)

instance Width Int16 where
  _wrap n = Sized (_narrowSigned 16 n)
  _width _ = 16
  _widthName _ = "Int16"

instance Show Int16 where
  showsPrec = _showsIntegral

instance Read Int16 where
  readsPrec = _readsIntegral

newtype Int32 = Int32 (Sized Int32) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix, Bits, FiniteBits)

instance Width Int32 where
  _wrap n = Sized (_narrowSigned 32 n)
  _width _ = 32
  _widthName _ = "Int32"

instance Show Int32 where
  showsPrec = _showsIntegral

instance Read Int32 where
  readsPrec = _readsIntegral

newtype Int64 = Int64 (Sized Int64) deriving (Eq, Ord, Bounded, Num, Real, Integral, Enum, Ix, Bits, FiniteBits)

instance Width Int64 where
  _wrap n = Sized (_narrowSigned 64 n)
  _width _ = 64
  _widthName _ = "Int64"

instance Show Int64 where
  showsPrec = _showsIntegral

instance Read Int64 where
  readsPrec = _readsIntegral
