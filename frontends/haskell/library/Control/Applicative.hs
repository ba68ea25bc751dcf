module Control.Applicative
  ( Applicative (..), Alternative (..), Const (..), ZipList (..), (<$>), (<$), (<**>), liftA, liftA3, optional
  ) where

import Base
import Control.Internal.Choice
import Data.Functor.Const

infixl 4 <**>

(<**>) :: Applicative f => f a -> f (a -> b) -> f b
m <**> n = liftA2 (\x f -> f x) m n

liftA :: Applicative f => (a -> b) -> f a -> f b
liftA f m = pure f <*> m

liftA3 :: Applicative f => (a -> b -> c -> d) -> f a -> f b -> f c -> f d
liftA3 f a b c = liftA2 f a b <*> c

optional :: Alternative f => f a -> f (Maybe a)
optional m = Just <$> m <|> pure Nothing

newtype ZipList a = ZipList {getZipList :: [a]} deriving (Eq, Ord, Show, Read, Functor, Foldable, Traversable)

instance Applicative ZipList where
  pure x = ZipList (repeat x)
  liftA2 f (ZipList xs) (ZipList ys) = ZipList (zipWith f xs ys)

instance Alternative ZipList where
  empty = ZipList []
  ZipList xs <|> ZipList ys = ZipList (xs ++ drop (length xs) ys)
