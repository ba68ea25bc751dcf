module Data.Monoid
  ( Monoid (..), (<>), Dual (..), Endo (..), All (..), Any (..), Sum (..), Product (..), First (..), Last (..)
  , Alt (..), Ap (..)
  ) where

import Base
import Control.Applicative

newtype Dual a = Dual {getDual :: a} deriving (Eq, Ord, Show, Read, Bounded, Functor, Foldable, Traversable)

instance Semigroup a => Semigroup (Dual a) where
  Dual x <> Dual y = Dual (y <> x)

instance Monoid a => Monoid (Dual a) where
  mempty = Dual mempty

newtype Endo a = Endo {appEndo :: a -> a}

instance Semigroup (Endo a) where
  Endo f <> Endo g = Endo (f . g)
  stimes = _stimesMonoid

instance Monoid (Endo a) where
  mempty = Endo id

newtype All = All {getAll :: Bool} deriving (Eq, Ord, Show, Read, Bounded)

instance Semigroup All where
  All x <> All y = All (x && y)
  stimes = _stimesMonoid

instance Monoid All where
  mempty = All True

newtype Any = Any {getAny :: Bool} deriving (Eq, Ord, Show, Read, Bounded)

instance Semigroup Any where
  Any x <> Any y = Any (x || y)
  stimes = _stimesMonoid

instance Monoid Any where
  mempty = Any False

newtype Sum a = Sum {getSum :: a} deriving (Eq, Ord, Show, Read, Bounded, Num, Functor, Foldable, Traversable)

instance Num a => Semigroup (Sum a) where
  Sum x <> Sum y = Sum (x + y)
  stimes n (Sum x) = Sum (fromIntegral n * x)

instance Num a => Monoid (Sum a) where
  mempty = Sum 0

instance Applicative Sum where
  pure = Sum
  Sum f <*> Sum x = Sum (f x)

instance Monad Sum where
  Sum x >>= f = f x

newtype Product a = Product {getProduct :: a}
  deriving (Eq, Ord, Show, Read, Bounded, Num, Functor, Foldable, Traversable)

instance Num a => Semigroup (Product a) where
  Product x <> Product y = Product (x * y)
  stimes n (Product x) = Product (x ^ n)

instance Num a => Monoid (Product a) where
  mempty = Product 1

instance Applicative Product where
  pure = Product
  Product f <*> Product x = Product (f x)

instance Monad Product where
  Product x >>= f = f x

newtype First a = First {getFirst :: Maybe a}
  deriving (Eq, Ord, Show, Read, Functor, Applicative, Monad, Foldable, Traversable)

instance Semigroup (First a) where
  First x <> First y = First (x <|> y)
  stimes = _stimesMonoid

instance Monoid (First a) where
  mempty = First Nothing

newtype Last a = Last {getLast :: Maybe a}
  deriving (Eq, Ord, Show, Read, Functor, Applicative, Monad, Foldable, Traversable)

instance Semigroup (Last a) where
  Last x <> Last y = Last (y <|> x)
  stimes = _stimesMonoid

instance Monoid (Last a) where
  mempty = Last Nothing

newtype Alt f a = Alt {getAlt :: f a}

deriving instance Eq (f a) => Eq (Alt f a)
deriving instance Show (f a) => Show (Alt f a)

instance Alternative f => Semigroup (Alt f a) where
  Alt x <> Alt y = Alt (x <|> y)

instance Alternative f => Monoid (Alt f a) where
  mempty = Alt empty

newtype Ap f a = Ap {getAp :: f a}

deriving instance Eq (f a) => Eq (Ap f a)
deriving instance Show (f a) => Show (Ap f a)

instance (Applicative f, Semigroup a) => Semigroup (Ap f a) where
  Ap x <> Ap y = Ap (liftA2 (<>) x y)

instance (Applicative f, Monoid a) => Monoid (Ap f a) where
  mempty = Ap (pure mempty)
