-- The classes of computations that can fail and be tried in turn. They are apart so that no imports form a cycle.
module Control.Internal.Choice (Alternative (..), MonadPlus (..)) where

import Base

infixl 3 <|>

class Applicative f => Alternative f where
  empty :: f a
  (<|>) :: f a -> f a -> f a
  some, many :: f a -> f [a]
  some m = let more = liftA2 (:) m (more <|> pure []) in more
  many m = let any = liftA2 (:) m any <|> pure [] in any

class (Alternative m, Monad m) => MonadPlus m where
  mzero :: m a
  mplus :: m a -> m a -> m a
  mzero = empty
  mplus = (<|>)

instance Alternative [] where
  empty = []
  (<|>) = (++)

instance MonadPlus []

instance Alternative Maybe where
  empty = Nothing
  Nothing <|> y = y
  x <|> _ = x

instance MonadPlus Maybe

instance Alternative IO where
  empty = fail "mzero"
  m <|> n = catchIOError m (\_ -> n)

instance MonadPlus IO
