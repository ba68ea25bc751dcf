-- Immutable arrays whose elements are evaluated.
module Data.Array.Unboxed (module Data.Array.IArray, UArray) where

import Data.Array.IArray
import Data.Internal.IArray (UArray)
