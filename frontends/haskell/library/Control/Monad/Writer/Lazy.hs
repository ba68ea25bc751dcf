module Control.Monad.Writer.Lazy
  ( module Control.Monad, module Control.Monad.Fix, module Control.Monad.Trans
  , module Control.Monad.Trans.Writer.Lazy, module Data.Monoid
  ) where

import Control.Monad
import Control.Monad.Fix
import Control.Monad.Trans
import Control.Monad.Trans.Writer.Lazy
import Data.Monoid
