-- Immutable arrays, boxed or not.
module Data.Array.IArray
  ( module Data.Ix, IArray, Array
  , array, listArray, accumArray, (!), bounds, indices, elems, assocs, (//), accum, amap, ixmap
  ) where

import Data.Internal.Array (Array)
import Data.Internal.IArray
import Data.Ix
