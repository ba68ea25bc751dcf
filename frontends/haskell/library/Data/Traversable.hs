module Data.Traversable
  ( Traversable (traverse, sequenceA, mapM, sequence), for, forM, mapAccumL, mapAccumR, fmapDefault, foldMapDefault
  ) where

import Base
import Data.Functor.Const
import Data.Functor.Identity

for :: (Traversable t, Applicative f) => t a -> (a -> f b) -> f (t b)
for items f = traverse f items

forM :: (Traversable t, Monad m) => t a -> (a -> m b) -> m (t b)
forM items f = mapM f items

fmapDefault :: Traversable t => (a -> b) -> t a -> t b
fmapDefault f items = runIdentity (traverse (Identity . f) items)

foldMapDefault :: (Traversable t, Monoid m) => (a -> m) -> t a -> m
foldMapDefault f items = getConst (traverse (Const . f) items)

mapAccumL, mapAccumR :: Traversable t => (s -> a -> (s, b)) -> s -> t a -> (s, t b)
mapAccumL = _mapAccumL
mapAccumR f state items = case traverse (\x -> Leftward (`f` x)) items of Leftward run -> run state

-- Threads a state from the last element to the first.
newtype Leftward s a = Leftward (s -> (s, a))

instance Functor (Leftward s) where
  fmap f (Leftward run) = Leftward (\state -> let (next, x) = run state in (next, f x))

instance Applicative (Leftward s) where
  pure x = Leftward (\state -> (state, x))
  liftA2 f (Leftward first) (Leftward second) =
    Leftward (\state -> let { (next, y) = second state; (final, x) = first next } in (final, f x y))
