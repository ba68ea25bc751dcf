module Control.Monad.Except
  ( throwError, catchError, liftEither
  , module Control.Monad, module Control.Monad.Fix, module Control.Monad.Trans, module Control.Monad.Trans.Except
  ) where

import Control.Monad
import Control.Monad.Fix
import Control.Monad.Trans
import Control.Monad.Trans.Except hiding (catchE, except, throwE)
import qualified Control.Monad.Trans.Except as Trans

throwError :: Monad m => e -> ExceptT e m a
throwError = Trans.throwE

catchError :: Monad m => ExceptT e m a -> (e -> ExceptT e m a) -> ExceptT e m a
catchError = Trans.catchE

liftEither :: Monad m => Either e a -> ExceptT e m a
liftEither = Trans.except
