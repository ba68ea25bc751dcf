-- Monads that have an output, however far down a stack of transformers.
module Control.Monad.Writer.Class (MonadWriter (..), listens, censor) where

import Control.Monad.Trans.Class
import Control.Monad.Trans.Except
import Control.Monad.Trans.Maybe
import Control.Monad.Trans.Reader (ReaderT (..), mapReaderT)
import qualified Control.Monad.Trans.State.Lazy as LazyState
import qualified Control.Monad.Trans.State.Strict as StrictState
import qualified Control.Monad.Trans.Writer.Lazy as LazyWriter
import qualified Control.Monad.Trans.Writer.Strict as StrictWriter

class (Monoid w, Monad m) => MonadWriter w m where
  writer :: (a, w) -> m a
  tell :: w -> m ()
  listen :: m a -> m (a, w)
  pass :: m (a, w -> w) -> m a
  writer ~(x, w) = tell w >> return x

listens :: MonadWriter w m => (w -> b) -> m a -> m (a, b)
listens f m = listen m >>= \ ~(x, w) -> return (x, f w)

censor :: MonadWriter w m => (w -> w) -> m a -> m a
censor f m = pass (m >>= \x -> return (x, f))

instance Monoid w => MonadWriter w ((,) w) where
  tell w = (w, ())
  listen ~(w, x) = (w, (x, w))
  pass ~(w, (x, f)) = (f w, x)

instance (Monoid w, Monad m) => MonadWriter w (LazyWriter.WriterT w m) where
  writer result = LazyWriter.writer result
  tell w = LazyWriter.tell w
  listen m = LazyWriter.listen m
  pass m = LazyWriter.pass m

instance (Monoid w, Monad m) => MonadWriter w (StrictWriter.WriterT w m) where
  writer result = StrictWriter.writer result
  tell w = StrictWriter.tell w
  listen m = StrictWriter.listen m
  pass m = StrictWriter.pass m

instance MonadWriter w m => MonadWriter w (ReaderT r m) where
  tell w = lift (tell w)
  listen m = mapReaderT listen m
  pass m = mapReaderT pass m

instance MonadWriter w m => MonadWriter w (ExceptT e m) where
  tell w = lift (tell w)
  listen m = mapExceptT listenInside m
  pass m = mapExceptT passInside m

instance MonadWriter w m => MonadWriter w (MaybeT m) where
  tell w = lift (tell w)
  listen m = mapMaybeT listenInside m
  pass m = mapMaybeT passInside m

instance MonadWriter w m => MonadWriter w (LazyState.StateT s m) where
  tell w = lift (tell w)
  listen m = LazyState.mapStateT (fmap (\ ~((x, s), w) -> ((x, w), s)) . listen) m
  pass m = LazyState.mapStateT (pass . fmap (\ ~((x, f), s) -> ((x, s), f))) m

instance MonadWriter w m => MonadWriter w (StrictState.StateT s m) where
  tell w = lift (tell w)
  listen m = StrictState.mapStateT (fmap (\((x, s), w) -> ((x, w), s)) . listen) m
  pass m = StrictState.mapStateT (pass . fmap (\((x, f), s) -> ((x, s), f))) m

-- For a result that may have failed. The output of a failure is left as it is.
listenInside :: (MonadWriter w m, Functor t) => m (t a) -> m (t (a, w))
listenInside m = fmap (\(result, w) -> fmap (\x -> (x, w)) result) (listen m)

passInside :: (MonadWriter w m, Traversable t) => m (t (a, w -> w)) -> m (t a)
passInside m = pass (fmap (\result -> (fmap fst result, foldr (const . snd) id result)) m)
