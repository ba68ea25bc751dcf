module Data.Foldable
  ( Foldable (..), foldrM, foldlM, traverse_, for_, sequenceA_, asum, mapM_, forM_, sequence_, msum
  , concat, concatMap, and, or, any, all, maximumBy, minimumBy, notElem, find
  ) where

import Base
import Control.Internal.Choice

foldlM :: (Foldable t, Monad m) => (b -> a -> m b) -> b -> t a -> m b
foldlM f z items = foldListM f z (toList items)

foldrM :: (Foldable t, Monad m) => (a -> b -> m b) -> b -> t a -> m b
foldrM f z items = foldListM (flip f) z (foldl (flip (:)) [] items)

foldListM :: Monad m => (b -> a -> m b) -> b -> [a] -> m b
foldListM _ z [] = return z
foldListM f z (x : xs) = f z x >>= \next -> foldListM f next xs

traverse_ :: (Foldable t, Applicative f) => (a -> f b) -> t a -> f ()
traverse_ f items = traverseList_ f (toList items)

traverseList_ :: Applicative f => (a -> f b) -> [a] -> f ()
traverseList_ _ [] = pure ()
traverseList_ f (x : xs) = f x *> traverseList_ f xs

for_ :: (Foldable t, Applicative f) => t a -> (a -> f b) -> f ()
for_ items f = traverseList_ f (toList items)

forM_ :: (Foldable t, Monad m) => t a -> (a -> m b) -> m ()
forM_ items f = _each f (toList items)

sequenceA_ :: (Foldable t, Applicative f) => t (f a) -> f ()
sequenceA_ actions = foldr (*>) (pure ()) actions

asum :: (Foldable t, Alternative f) => t (f a) -> f a
asum choices = foldr (<|>) empty choices

msum :: (Foldable t, MonadPlus m) => t (m a) -> m a
msum = asum

maximumBy, minimumBy :: Foldable t => (a -> a -> Ordering) -> t a -> a
maximumBy order items = case _nonEmpty "maximumBy" items of x : xs -> above x xs
  where
    above !best [] = best
    above best (x : xs) = case order best x of { GT -> above best xs; _ -> above x xs }
minimumBy order items = case _nonEmpty "minimumBy" items of x : xs -> below x xs
  where
    below !best [] = best
    below best (x : xs) = case order best x of { GT -> below x xs; _ -> below best xs }

find :: Foldable t => (a -> Bool) -> t a -> Maybe a
find p items = findInList p (toList items)

findInList :: (a -> Bool) -> [a] -> Maybe a
findInList _ [] = Nothing
findInList p (x : xs) = if p x then Just x else findInList p xs
