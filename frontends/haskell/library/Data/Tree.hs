-- Trees in which a node has any number of children.
module Data.Tree
  ( Tree (..), Forest, unfoldTree, unfoldForest, unfoldTreeM, unfoldForestM, foldTree, flatten, levels
  , drawTree, drawForest
  ) where

import Control.Monad (ap)

data Tree a = Node {rootLabel :: a, subForest :: [Tree a]} deriving (Eq, Show, Read, Functor, Foldable, Traversable)

type Forest a = [Tree a]

instance Applicative Tree where
  pure x = Node x []
  (<*>) = ap

instance Monad Tree where
  Node x children >>= f = case f x of Node y first -> Node y (first ++ map (>>= f) children)

unfoldTree :: (b -> (a, [b])) -> b -> Tree a
unfoldTree f seed = let (x, seeds) = f seed in Node x (unfoldForest f seeds)

unfoldForest :: (b -> (a, [b])) -> [b] -> [Tree a]
unfoldForest f seeds = map (unfoldTree f) seeds

unfoldTreeM :: Monad m => (b -> m (a, [b])) -> b -> m (Tree a)
unfoldTreeM f seed = f seed >>= \(x, seeds) -> fmap (Node x) (unfoldForestM f seeds)

unfoldForestM :: Monad m => (b -> m (a, [b])) -> [b] -> m [Tree a]
unfoldForestM f seeds = mapM (unfoldTreeM f) seeds

foldTree :: (a -> [b] -> b) -> Tree a -> b
foldTree f (Node x children) = f x (map (foldTree f) children)

flatten :: Tree a -> [a]
flatten tree = foldr (:) [] tree

levels :: Tree a -> [[a]]
levels tree = from [tree]
  where from row = if null row then [] else map rootLabel row : from (concatMap subForest row)

drawTree :: Tree String -> String
drawTree tree = unlines (drawn tree)
  where
    drawn (Node label children) = lines label ++ branches children
    branches [] = []
    branches [child] = branch "`- " "   " child
    branches (child : more) = branch "+- " "|  " child ++ branches more
    branch first later child = "|" : zipWith (++) (first : repeat later) (drawn child)

drawForest :: [Tree String] -> String
drawForest trees = unlines (map drawTree trees)
