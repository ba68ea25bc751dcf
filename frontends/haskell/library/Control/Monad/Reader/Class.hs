-- Monads that have an environment, however far down a stack of transformers.
module Control.Monad.Reader.Class (MonadReader (..), asks) where

import Control.Monad.Trans.Class
import Control.Monad.Trans.Except
import Control.Monad.Trans.Maybe
import Control.Monad.Trans.Reader (ReaderT (..), mapReaderT)
import qualified Control.Monad.Trans.Reader as Reader
import qualified Control.Monad.Trans.State.Lazy as LazyState
import qualified Control.Monad.Trans.State.Strict as StrictState
import qualified Control.Monad.Trans.Writer.Lazy as LazyWriter
import qualified Control.Monad.Trans.Writer.Strict as StrictWriter

class Monad m => MonadReader r m where
  ask :: m r
  local :: (r -> r) -> m a -> m a
  reader :: (r -> a) -> m a

asks :: MonadReader r m => (r -> a) -> m a
asks f = reader f

instance MonadReader r ((->) r) where
  ask = id
  local f m = m . f
  reader f = f

instance Monad m => MonadReader r (ReaderT r m) where
  ask = Reader.ask
  local f m = Reader.local f m
  reader f = Reader.reader f

instance MonadReader r m => MonadReader r (ExceptT e m) where
  ask = lift ask
  local f m = mapExceptT (local f) m
  reader f = lift (reader f)

instance MonadReader r m => MonadReader r (MaybeT m) where
  ask = lift ask
  local f m = mapMaybeT (local f) m
  reader f = lift (reader f)

instance MonadReader r m => MonadReader r (LazyState.StateT s m) where
  ask = lift ask
  local f m = LazyState.mapStateT (local f) m
  reader f = lift (reader f)

instance MonadReader r m => MonadReader r (StrictState.StateT s m) where
  ask = lift ask
  local f m = StrictState.mapStateT (local f) m
  reader f = lift (reader f)

instance (Monoid w, MonadReader r m) => MonadReader r (LazyWriter.WriterT w m) where
  ask = lift ask
  local f m = LazyWriter.mapWriterT (local f) m
  reader f = lift (reader f)

instance (Monoid w, MonadReader r m) => MonadReader r (StrictWriter.WriterT w m) where
  ask = lift ask
  local f m = StrictWriter.mapWriterT (local f) m
  reader f = lift (reader f)
