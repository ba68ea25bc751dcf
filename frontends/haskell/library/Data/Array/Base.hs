-- All arrays, with access by offsets. That is checked like any other.
module Data.Array.Base
  ( module Data.Array.ST, module Data.Array.Unboxed
  , unsafeAt, numElements, unsafeRead, unsafeWrite, unsafeNewArray_, getNumElements, unsafeFreeze, unsafeThaw
  ) where

import Data.Array.ST
import Data.Array.Unboxed
import Data.Internal.IArray (numElements, unsafeAt)
import Data.Internal.MArray (getNumElements, unsafeFreeze, unsafeNewArray_, unsafeRead, unsafeThaw, unsafeWrite)
