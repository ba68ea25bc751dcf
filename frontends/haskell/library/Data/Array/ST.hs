-- Mutable arrays in ST.
module Data.Array.ST (module Data.Array.MArray, STArray, STUArray, runSTArray, runSTUArray) where

import Data.Array.MArray
import Data.Internal.MArray (STArray, STUArray, runSTArray, runSTUArray)
