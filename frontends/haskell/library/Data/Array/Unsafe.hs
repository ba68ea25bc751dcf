-- Here these copy, as `freeze` and `thaw` do.
module Data.Array.Unsafe (unsafeFreeze, unsafeThaw) where

import Data.Internal.MArray
