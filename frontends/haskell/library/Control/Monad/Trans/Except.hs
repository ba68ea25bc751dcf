module Control.Monad.Trans.Except where

import Control.Applicative
import Control.Monad
import Control.Monad.IO.Class
import Control.Monad.Trans.Class
import Data.Functor.Identity

newtype ExceptT e m a = ExceptT (m (Either e a))

type Except e = ExceptT e Identity

instance Functor m => Functor (ExceptT e m) where
  fmap f m = mapExceptT (fmap (fmap f)) m

instance Monad m => Applicative (ExceptT e m) where
  pure x = except (Right x)
  (<*>) = ap
  (*>) = (>>)

instance Monad m => Monad (ExceptT e m) where
  ExceptT m >>= f = ExceptT (m >>= either (return . Left) (runExceptT . f))

instance MonadFail m => MonadFail (ExceptT e m) where
  fail message = ExceptT (fail message)

instance (Monad m, Monoid e) => Alternative (ExceptT e m) where
  empty = throwE mempty
  m <|> n = catchE m (\e -> withExceptT (mappend e) n)

instance (Monad m, Monoid e) => MonadPlus (ExceptT e m)

instance MonadTrans (ExceptT e) where
  lift m = ExceptT (liftM Right m)

instance MonadIO m => MonadIO (ExceptT e m) where
  liftIO action = lift (liftIO action)

except :: Monad m => Either e a -> ExceptT e m a
except result = ExceptT (return result)

throwE :: Monad m => e -> ExceptT e m a
throwE e = except (Left e)

catchE :: Monad m => ExceptT e m a -> (e -> ExceptT f m a) -> ExceptT f m a
catchE (ExceptT m) handler = ExceptT (m >>= either (runExceptT . handler) (return . Right))

runExceptT :: ExceptT e m a -> m (Either e a)
runExceptT (ExceptT m) = m

runExcept :: Except e a -> Either e a
runExcept (ExceptT m) = runIdentity m

mapExceptT :: (m (Either e a) -> n (Either f b)) -> ExceptT e m a -> ExceptT f n b
mapExceptT f (ExceptT m) = ExceptT (f m)

mapExcept :: (Either e a -> Either f b) -> Except e a -> Except f b
mapExcept f m = mapExceptT (fmap f) m

withExceptT :: Functor m => (e -> f) -> ExceptT e m a -> ExceptT f m a
withExceptT f m = mapExceptT (fmap (either (Left . f) Right)) m

withExcept :: (e -> f) -> Except e a -> Except f a
withExcept = withExceptT
