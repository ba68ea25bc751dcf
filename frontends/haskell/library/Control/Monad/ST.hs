-- Computations with mutable state that is local to them.
module Control.Monad.ST (ST, RealWorld, runST, stToIO) where

import Control.Internal.ST
