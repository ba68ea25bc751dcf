module Control.Monad.Except
  ( module Control.Monad, module Control.Monad.Error.Class, module Control.Monad.Fix
  , module Control.Monad.Trans, module Control.Monad.Trans.Except
  ) where

import Control.Monad
import Control.Monad.Error.Class
import Control.Monad.Fix
import Control.Monad.Trans
import Control.Monad.Trans.Except hiding (catchE, except, throwE)
