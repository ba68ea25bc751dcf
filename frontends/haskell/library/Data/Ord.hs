module Data.Ord (Ord (..), Ordering (..), comparing, Down (..)) where

import Base

comparing :: Ord a => (b -> a) -> b -> b -> Ordering
comparing f x y = compare (f x) (f y)

newtype Down a = Down {getDown :: a} deriving (Eq, Num, Semigroup, Monoid, Functor, Foldable, Traversable)

instance Ord a => Ord (Down a) where
  compare (Down x) (Down y) = compare y x

instance Bounded a => Bounded (Down a) where
  minBound = Down maxBound
  maxBound = Down minBound

instance Show a => Show (Down a) where
  showsPrec context (Down x) = _showsApplied "Down" context x

instance Read a => Read (Down a) where
  readsPrec = _readsApplied "Down" Down

instance Applicative Down where
  pure = Down
  Down f <*> Down x = Down (f x)

instance Monad Down where
  Down x >>= f = f x
