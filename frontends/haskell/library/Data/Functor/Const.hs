module Data.Functor.Const (Const (..)) where

import Base

newtype Const a b = Const {getConst :: a}
  deriving (Eq, Ord, Bounded, Num, Semigroup, Monoid, Functor, Foldable, Traversable)

instance Show a => Show (Const a b) where
  showsPrec context (Const x) = _showsApplied "Const" context x

instance Read a => Read (Const a b) where
  readsPrec = _readsApplied "Const" Const

instance Monoid m => Applicative (Const m) where
  pure _ = Const mempty
  Const x <*> Const y = Const (x `mappend` y)
