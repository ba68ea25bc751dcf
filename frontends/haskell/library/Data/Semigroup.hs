module Data.Semigroup
  ( Semigroup (..), stimesMonoid, stimesIdempotent, mtimesDefault, cycle1
  , Min (..), Max (..), First (..), Last (..), Arg (..), ArgMin, ArgMax
  , Dual (..), Endo (..), All (..), Any (..), Sum (..), Product (..)
  ) where

import Base
import Data.Monoid hiding (First (..), Last (..))

stimesMonoid, mtimesDefault :: (Integral b, Monoid a) => b -> a -> a
stimesMonoid = _stimesMonoid
mtimesDefault n x = if n == 0 then mempty else stimes n x

stimesIdempotent :: Integral b => b -> a -> a
stimesIdempotent n x = if n <= 0 then errorWithoutStackTrace "stimesIdempotent: positive multiplier expected" else x

cycle1 :: Semigroup a => a -> a
cycle1 x = let all = x <> all in all

newtype Min a = Min {getMin :: a} deriving (Eq, Ord, Show, Read, Bounded, Num, Functor, Foldable, Traversable)

instance Ord a => Semigroup (Min a) where
  Min x <> Min y = Min (min x y)
  stimes = stimesIdempotent

instance (Ord a, Bounded a) => Monoid (Min a) where
  mempty = maxBound

newtype Max a = Max {getMax :: a} deriving (Eq, Ord, Show, Read, Bounded, Num, Functor, Foldable, Traversable)

instance Ord a => Semigroup (Max a) where
  Max x <> Max y = Max (max x y)
  stimes = stimesIdempotent

instance (Ord a, Bounded a) => Monoid (Max a) where
  mempty = minBound

newtype First a = First {getFirst :: a} deriving (Eq, Ord, Show, Read, Bounded, Functor, Foldable, Traversable)

instance Semigroup (First a) where
  x <> _ = x
  stimes = stimesIdempotent

newtype Last a = Last {getLast :: a} deriving (Eq, Ord, Show, Read, Bounded, Functor, Foldable, Traversable)

instance Semigroup (Last a) where
  _ <> y = y
  stimes = stimesIdempotent

-- A pair that is compared by its first half alone.
data Arg a b = Arg a b deriving (Show, Read, Functor, Foldable, Traversable)

type ArgMin a b = Min (Arg a b)
type ArgMax a b = Max (Arg a b)

instance Eq a => Eq (Arg a b) where
  Arg x _ == Arg y _ = x == y

instance Ord a => Ord (Arg a b) where
  compare (Arg x _) (Arg y _) = compare x y
  max x y = if x >= y then x else y
