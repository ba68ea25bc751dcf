-- The functions on mutable arrays.
module Data.Array.MArray
  ( module Data.Ix, MArray, newArray, newArray_, newListArray, readArray, writeArray
  , getBounds, getElems, getAssocs, mapArray, mapIndices, freeze, thaw
  ) where

import Data.Internal.MArray
import Data.Ix
