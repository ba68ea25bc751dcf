-- Semigroups, monoids, functors and monads.

infixr 6 <>
infixl 4 <$>, <$, <*>, *>, <*
infixl 1 >>, >>=
infixr 1 =<<

class Semigroup a where
  (<>) :: a -> a -> a
  sconcat :: NonEmpty a -> a
  stimes :: Integral b => b -> a -> a
  sconcat (x :| xs) = foldr1 (<>) (x : xs)
  stimes n x = if n <= 0 then errorWithoutStackTrace "stimes: positive multiplier expected" else _repeated (<>) x n

class Semigroup a => Monoid a where
  mempty :: a
  mappend :: a -> a -> a
  mconcat :: [a] -> a
  mappend x y = x <> y
  mconcat list = foldr mappend mempty list

class Functor f where
  fmap :: (a -> b) -> f a -> f b
  (<$) :: a -> f b -> f a
  x <$ m = fmap (const x) m

class Functor f => Applicative f where
  pure :: a -> f a
  (<*>) :: f (a -> b) -> f a -> f b
  liftA2 :: (a -> b -> c) -> f a -> f b -> f c
  (*>) :: f a -> f b -> f b
  (<*) :: f a -> f b -> f a
  m <*> n = liftA2 id m n
  liftA2 f m n = fmap f m <*> n
  m *> n = (id <$ m) <*> n
  m <* n = liftA2 const m n

class Applicative m => Monad m where
  (>>=) :: m a -> (a -> m b) -> m b
  (>>) :: m a -> m b -> m b
  return :: a -> m a
  m >> n = m >>= \_ -> n
  return x = pure x

class Monad m => MonadFail m where
  fail :: String -> m a

(<$>) :: Functor f => (a -> b) -> f a -> f b
f <$> m = fmap f m

(=<<) :: Monad m => (a -> m b) -> m a -> m b
f =<< m = m >>= f

_stimesMonoid :: (Integral b, Monoid a) => b -> a -> a
_stimesMonoid n x
  | n < 0 = errorWithoutStackTrace "stimesMonoid: negative multiplier"
  | otherwise = if n == 0 then mempty else _repeated mappend x n

-- Lists

instance Semigroup [a] where
  (<>) = (++)
  stimes n list
    | n < 0 = errorWithoutStackTrace "stimes: [], negative multiplier"
    | otherwise = if n == 0 then [] else list ++ stimes (n - 1) list

instance Monoid [a] where
  mempty = []
  mconcat = _concat

instance Functor [] where
  fmap = map

instance Applicative [] where
  pure x = [x]
  fs <*> xs = [f x | f <- fs, x <- xs]
  liftA2 f xs ys = [f x y | x <- xs, y <- ys]
  xs *> ys = [y | _ <- xs, y <- ys]

instance Monad [] where
  xs >>= f = _concatMap f xs

instance MonadFail [] where
  fail _ = []

-- Maybe and Either

instance Semigroup a => Semigroup (Maybe a) where
  Nothing <> y = y
  x <> Nothing = x
  Just x <> Just y = Just (x <> y)
  stimes n m = m >>= \x -> if n == 0 then Nothing else Just (stimes n x)

instance Semigroup a => Monoid (Maybe a) where
  mempty = Nothing

instance Functor Maybe where
  fmap _ Nothing = Nothing
  fmap f (Just x) = Just (f x)

instance Applicative Maybe where
  pure = Just
  Nothing <*> _ = Nothing
  Just f <*> m = fmap f m
  Nothing *> _ = Nothing
  Just _ *> m = m

instance Monad Maybe where
  Nothing >>= _ = Nothing
  Just x >>= f = f x
  (>>) = (*>)

instance MonadFail Maybe where
  fail _ = Nothing

instance Semigroup (Either a b) where
  Left _ <> y = y
  x <> _ = x

instance Functor (Either a) where
  fmap _ (Left e) = Left e
  fmap f (Right x) = Right (f x)

instance Applicative (Either e) where
  pure = Right
  Left e <*> _ = Left e
  Right f <*> m = fmap f m

instance Monad (Either e) where
  Left e >>= _ = Left e
  Right x >>= f = f x

-- Functions, orders and the unit

instance Semigroup b => Semigroup (a -> b) where
  (<>) f g x = f x <> g x
  stimes n f x = stimes n (f x)

instance Monoid b => Monoid (a -> b) where
  mempty _ = mempty

instance Functor ((->) r) where
  fmap = (.)

instance Applicative ((->) r) where
  pure = const
  (<*>) f g x = f x (g x)

instance Monad ((->) r) where
  (>>=) f k x = k (f x) x

instance Semigroup Ordering where
  EQ <> y = y
  x <> _ = x
  stimes n x = if n == 0 then EQ else x

instance Monoid Ordering where
  mempty = EQ

instance Semigroup () where
  _ <> _ = ()
  stimes _ _ = ()

instance Monoid () where
  mempty = ()
  mconcat _ = ()
