-- Monads that have a state, however far down a stack of transformers.
module Control.Monad.State.Class (MonadState (get, put, state), gets, modify, modify') where

import Control.Monad.Trans.Class
import Control.Monad.Trans.Except
import Control.Monad.Trans.Maybe
import Control.Monad.Trans.Reader (ReaderT (..), mapReaderT)
import qualified Control.Monad.Trans.State.Lazy as LazyState
import qualified Control.Monad.Trans.State.Strict as StrictState
import qualified Control.Monad.Trans.Writer.Lazy as LazyWriter
import qualified Control.Monad.Trans.Writer.Strict as StrictWriter

-- The last three are methods so that the state monad's own cost no more than under their transformers names.
class Monad m => MonadState s m where
  get :: m s
  put :: s -> m ()
  state :: (s -> (a, s)) -> m a
  gets :: (s -> a) -> m a
  modify, modify' :: (s -> s) -> m ()
  gets f = get >>= \s -> return (f s)
  modify f = state (\s -> ((), f s))
  modify' f = get >>= \s -> put $! f s

instance Monad m => MonadState s (LazyState.StateT s m) where
  get = LazyState.get
  put s = LazyState.put s
  state f = LazyState.state f
  gets f = LazyState.gets f
  modify f = LazyState.modify f
  modify' f = LazyState.modify' f

instance Monad m => MonadState s (StrictState.StateT s m) where
  get = StrictState.get
  put s = StrictState.put s
  state f = StrictState.state f
  gets f = StrictState.gets f
  modify f = StrictState.modify f
  modify' f = StrictState.modify' f

instance MonadState s m => MonadState s (ReaderT r m) where
  get = lift get
  put s = lift (put s)
  state f = lift (state f)

instance MonadState s m => MonadState s (ExceptT e m) where
  get = lift get
  put s = lift (put s)
  state f = lift (state f)

instance MonadState s m => MonadState s (MaybeT m) where
  get = lift get
  put s = lift (put s)
  state f = lift (state f)

instance (Monoid w, MonadState s m) => MonadState s (LazyWriter.WriterT w m) where
  get = lift get
  put s = lift (put s)
  state f = lift (state f)

instance (Monoid w, MonadState s m) => MonadState s (StrictWriter.WriterT w m) where
  get = lift get
  put s = lift (put s)
  state f = lift (state f)
