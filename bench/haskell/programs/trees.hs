-- Insertions into a red-black tree, and searches in it.
import Data.List (foldl')

data Colour = Red | Black
data Tree = Leaf | Node Colour Tree Int Tree

insert :: Int -> Tree -> Tree
insert x tree = blacken (into tree)
  where
    blacken (Node _ a y b) = Node Black a y b
    into Leaf = Node Red Leaf x Leaf
    into t@(Node c a y b)
      | x < y = balance c (into a) y b
      | x > y = balance c a y (into b)
      | otherwise = t

balance :: Colour -> Tree -> Int -> Tree -> Tree
balance Black (Node Red (Node Red a x b) y c) z d = Node Red (Node Black a x b) y (Node Black c z d)
balance Black (Node Red a x (Node Red b y c)) z d = Node Red (Node Black a x b) y (Node Black c z d)
balance Black a x (Node Red (Node Red b y c) z d) = Node Red (Node Black a x b) y (Node Black c z d)
balance Black a x (Node Red b y (Node Red c z d)) = Node Red (Node Black a x b) y (Node Black c z d)
balance c a x b = Node c a x b

member :: Int -> Tree -> Bool
member _ Leaf = False
member x (Node _ a y b) = x == y || member x (if x < y then a else b)

height :: Tree -> Int
height Leaf = 0
height (Node _ a _ b) = 1 + max (height a) (height b)

main :: IO ()
main = print (height tree, length (filter (`member` tree) [1 .. 200000]))
  where tree = foldl' (flip insert) Leaf (take 80000 (iterate (\x -> (x * 171 + 11) `mod` 1000003) 1))
