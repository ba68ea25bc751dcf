{-# LANGUAGE DeriveTraversable #-}
import Data.Foldable

type Forest a = [Tree a]
type Both a = (a, a)
type Flipped a b = Either b a

data Tree a = Leaf | Node (Tree a) a (Tree a) | Many Int (Forest a) deriving (Show, Functor, Foldable, Traversable)
data Mixed b a = Mixed {label :: b, pairs :: [(a, b, Maybe a)], both :: Both a, other :: Flipped a b} | a :& a
  deriving (Show, Functor, Foldable, Traversable)
newtype Compose f g a = Compose (f (g a)) deriving (Functor, Foldable, Traversable)
newtype Parser a = Parser (String -> [(a, String)]) deriving (Functor)
newtype Cont r a = Cont ((a -> r) -> r) deriving (Functor)
data Phantom a = Phantom deriving (Show, Functor, Foldable, Traversable)
data Never a deriving (Functor, Foldable, Traversable)
data Stream a = a :> Stream a deriving (Functor, Foldable)

main :: IO ()
main = do
  let tree = Node (Node Leaf 1 Leaf) 2 (Many 9 [Node Leaf 3 Leaf, Leaf, Node Leaf 4 Leaf])
      mixed = Mixed 'x' [(1, 'y', Just 2), (3, 'z', Nothing)] (4, 5) (Right 6)
  print (fmap (* 2) tree, 'a' <$ Node Leaf 1 Leaf)
  print (toList tree, sum tree, length tree, foldMap show tree, foldl (-) 0 tree, null Leaf, maximum tree, elem 3 tree)
  traverse (\n -> print n >> return (n + 1)) tree >>= print
  print (fmap negate mixed, toList mixed, foldMap show mixed)
  print (traverse (\n -> (show n, n * n)) mixed, sequenceA ([1, 2] :& [3, 4] :: Mixed () [Int]))
  print (fmap toList (mapM (\n -> if n > 0 then Just n else Nothing) (fmap succ (Compose [Just 0, Nothing, Just 2]))))
  print (case fmap length (Parser lex) of Parser p -> p "abc d", case fmap succ (Cont ($ 1)) of Cont c -> c show)
  print (fmap not Phantom, length Phantom, traverse Just Phantom :: Maybe (Phantom ()))
  print (let from n = n :> from (n + 1) in take 3 (toList (fmap (* 2) (from 1))))
