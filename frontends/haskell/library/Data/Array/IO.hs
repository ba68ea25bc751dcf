-- Mutable arrays in IO.
module Data.Array.IO (module Data.Array.MArray, IOArray, IOUArray) where

import Data.Array.MArray
import Data.Internal.MArray (IOArray, IOUArray)
