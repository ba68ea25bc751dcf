module Control.Monad.Writer.Lazy
  ( module Control.Monad, module Control.Monad.Fix, module Control.Monad.Trans
  , module Control.Monad.Trans.Writer.Lazy, module Control.Monad.Writer.Class, module Data.Monoid
  ) where

import Control.Monad
import Control.Monad.Fix
import Control.Monad.Trans
import Control.Monad.Trans.Writer.Lazy hiding (censor, listen, listens, pass, tell, writer)
import Control.Monad.Writer.Class
import Data.Monoid
