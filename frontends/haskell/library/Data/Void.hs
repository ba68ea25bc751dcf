module Data.Void (Void, absurd, vacuous) where

data Void

instance Eq Void where
  _ == _ = True

instance Ord Void where
  compare _ _ = EQ

instance Show Void where
  showsPrec _ = absurd

instance Semigroup Void where
  x <> _ = x

absurd :: Void -> a
absurd x = x `seq` errorWithoutStackTrace "absurd"

vacuous :: Functor f => f Void -> f a
vacuous = fmap absurd
