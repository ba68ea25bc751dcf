module Data.Functor.Identity (Identity (..)) where

import Base

newtype Identity a = Identity {runIdentity :: a}
  deriving (Eq, Ord, Bounded, Enum, Num, Semigroup, Monoid, Functor, Foldable, Traversable)

instance Show a => Show (Identity a) where
  showsPrec context (Identity x) = _showsApplied "Identity" context x

instance Read a => Read (Identity a) where
  readsPrec = _readsApplied "Identity" Identity

instance Applicative Identity where
  pure = Identity
  Identity f <*> Identity x = Identity (f x)

instance Monad Identity where
  Identity x >>= f = f x
