module Control.Monad
  ( Functor (..), Monad (..), MonadFail (..), MonadPlus (..)
  , mapM, mapM_, forM, forM_, sequence, sequence_, (=<<), (>=>), (<=<), forever, void, join, msum, mfilter, filterM
  , mapAndUnzipM, zipWithM, zipWithM_, foldM, foldM_, replicateM, replicateM_, guard, when, unless
  , liftM, liftM2, liftM3, liftM4, liftM5, ap, (<$!>), (<$>)
  ) where

import Base
import Control.Internal.Choice
import Data.Foldable
import Data.Functor
import Data.Traversable

infixl 4 <$!>
infixr 1 >=>, <=<

(>=>) :: Monad m => (a -> m b) -> (b -> m c) -> a -> m c
(>=>) f g x = f x >>= g

(<=<) :: Monad m => (b -> m c) -> (a -> m b) -> a -> m c
(<=<) g f x = f x >>= g

(<$!>) :: Monad m => (a -> b) -> m a -> m b
f <$!> m = m >>= \x -> return $! f x

forever :: Applicative f => f a -> f b
forever m = let again = m *> again in again

join :: Monad m => m (m a) -> m a
join m = m >>= id

guard :: Alternative f => Bool -> f ()
guard condition = if condition then pure () else empty

when, unless :: Applicative f => Bool -> f () -> f ()
when condition m = if condition then m else pure ()
unless condition m = if condition then pure () else m

mfilter :: MonadPlus m => (a -> Bool) -> m a -> m a
mfilter p m = m >>= \x -> if p x then return x else mzero

filterM :: Applicative m => (a -> m Bool) -> [a] -> m [a]
filterM _ [] = pure []
filterM p (x : xs) = liftA2 (\keep rest -> if keep then x : rest else rest) (p x) (filterM p xs)

mapAndUnzipM :: Applicative m => (a -> m (b, c)) -> [a] -> m ([b], [c])
mapAndUnzipM f list = fmap unzip (traverse f list)

zipWithM :: Applicative m => (a -> b -> m c) -> [a] -> [b] -> m [c]
zipWithM f xs ys = sequenceA (zipWith f xs ys)

zipWithM_ :: Applicative m => (a -> b -> m c) -> [a] -> [b] -> m ()
zipWithM_ f xs ys = sequenceA_ (zipWith f xs ys)

foldM :: (Foldable t, Monad m) => (b -> a -> m b) -> b -> t a -> m b
foldM = foldlM

foldM_ :: (Foldable t, Monad m) => (b -> a -> m b) -> b -> t a -> m ()
foldM_ f z items = foldlM f z items >> return ()

replicateM :: Applicative m => Int -> m a -> m [a]
replicateM n m = if n <= 0 then pure [] else liftA2 (:) m (replicateM (n - 1) m)

replicateM_ :: Applicative m => Int -> m a -> m ()
replicateM_ n m = if n <= 0 then pure () else m *> replicateM_ (n - 1) m

-- These use `>>=` alone, so that an instance of Functor or Applicative can be defined by them.

liftM :: Monad m => (a -> z) -> m a -> m z
liftM f m = m >>= \x -> return (f x)

liftM2 :: Monad m => (a -> b -> z) -> m a -> m b -> m z
liftM2 f m n = m >>= \x -> liftM (f x) n

liftM3 :: Monad m => (a -> b -> c -> z) -> m a -> m b -> m c -> m z
liftM3 f m n o = m >>= \x -> liftM2 (f x) n o

liftM4 :: Monad m => (a -> b -> c -> d -> z) -> m a -> m b -> m c -> m d -> m z
liftM4 f m n o p = m >>= \x -> liftM3 (f x) n o p

liftM5 :: Monad m => (a -> b -> c -> d -> e -> z) -> m a -> m b -> m c -> m d -> m e -> m z
liftM5 f m n o p q = m >>= \x -> liftM4 (f x) n o p q

ap :: Monad m => m (a -> b) -> m a -> m b
ap m n = m >>= \f -> liftM f n
