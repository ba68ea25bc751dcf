module Control.Monad.Fix (MonadFix (..), fix) where

import Data.Function (fix)
import Data.Functor.Identity

class Monad m => MonadFix m where
  mfix :: (a -> m a) -> m a

instance MonadFix Identity where
  mfix f = fix (f . runIdentity)

instance MonadFix Maybe where
  mfix f = fix (f . maybe (errorWithoutStackTrace "mfix Maybe: Nothing") id)

instance MonadFix (Either e) where
  mfix f = fix (f . either (\_ -> errorWithoutStackTrace "mfix Either: Left") id)

instance MonadFix [] where
  mfix f = case fix (f . head) of
    x : _ -> x : mfix (tail . f)
    [] -> []

instance MonadFix ((->) r) where
  mfix f r = fix (`f` r)
