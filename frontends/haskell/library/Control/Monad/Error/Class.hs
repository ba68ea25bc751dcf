-- Monads that can fail and recover, however far down a stack of transformers.
module Control.Monad.Error.Class (MonadError (..), liftEither) where

import Control.Monad.Trans.Class
import Control.Monad.Trans.Except
import Control.Monad.Trans.Maybe
import Control.Monad.Trans.Reader (ReaderT (..))
import qualified Control.Monad.Trans.State.Lazy as LazyState
import qualified Control.Monad.Trans.State.Strict as StrictState
import qualified Control.Monad.Trans.Writer.Lazy as LazyWriter
import qualified Control.Monad.Trans.Writer.Strict as StrictWriter
import System.IO.Error (catchIOError)

class Monad m => MonadError e m where
  throwError :: e -> m a
  catchError :: m a -> (e -> m a) -> m a

liftEither :: MonadError e m => Either e a -> m a
liftEither result = either throwError return result

instance MonadError IOError IO where
  throwError e = ioError e
  catchError m handler = catchIOError m handler

instance MonadError () Maybe where
  throwError () = Nothing
  catchError m handler = maybe (handler ()) Just m

instance MonadError e (Either e) where
  throwError e = Left e
  catchError m handler = either handler Right m

instance Monad m => MonadError e (ExceptT e m) where
  throwError e = throwE e
  catchError m handler = catchE m handler

instance MonadError e m => MonadError e (MaybeT m) where
  throwError e = lift (throwError e)
  catchError m handler =
    MaybeT (catchError (runMaybeT m) (runMaybeT . handler))

instance MonadError e m => MonadError e (ReaderT r m) where
  throwError e = lift (throwError e)
  catchError m handler =
    ReaderT (\r -> catchError (runReaderT m r) (\e -> runReaderT (handler e) r))

instance MonadError e m => MonadError e (LazyState.StateT s m) where
  throwError e = lift (throwError e)
  catchError m handler =
    LazyState.StateT (\s -> catchError (LazyState.runStateT m s) (\e -> LazyState.runStateT (handler e) s))

instance MonadError e m => MonadError e (StrictState.StateT s m) where
  throwError e = lift (throwError e)
  catchError m handler =
    StrictState.StateT (\s -> catchError (StrictState.runStateT m s) (\e -> StrictState.runStateT (handler e) s))

instance (Monoid w, MonadError e m) => MonadError e (LazyWriter.WriterT w m) where
  throwError e = lift (throwError e)
  catchError m handler =
    LazyWriter.WriterT (catchError (LazyWriter.runWriterT m) (LazyWriter.runWriterT . handler))

instance (Monoid w, MonadError e m) => MonadError e (StrictWriter.WriterT w m) where
  throwError e = lift (throwError e)
  catchError m handler =
    StrictWriter.WriterT (catchError (StrictWriter.runWriterT m) (StrictWriter.runWriterT . handler))
