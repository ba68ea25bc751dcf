-- Every form of declaration, import and export in Haskell 2010.
module Main (main, Shape (..), Sized (size), (<+>), module Data.Char,) where

import Data.Char hiding (ord)
import qualified Data.List as L (foldl', sort,)
import Data.Maybe ()
import Data.Complex (Complex ((:+)))
import Prelude hiding (lookup)
import qualified Prelude

default (Int, Float)

data Void
data Shape
  = Circle {name :: String, radius :: !Double}
  | Box {name :: String, width, height :: Double}
  | Dot {}
data Pair a b = !a :*: Maybe b | (:|:) a b | [a] `With` (b, b)
data Op = (:%%) {(%%) :: Int}
newtype Wrap f a = Wrap {unwrap :: f a}
data Loose = Loose {
first :: Int,
second :: (->) Int ((,) Int ([] Int))
}
type Table k v = [(k, v)]
type Id = Int

class (Show a) => Sized a where
  infixl 6 <+>
  size, bulk :: a -> Int
  (<+>) :: a -> a -> Int
  bulk = (* 2) . size
  a <+> b = size a + size b
class Marked a
instance Marked Bool
instance Sized Bool where {size = fromEnum}
instance (Sized a, Sized b) => Sized (a, b) where
  size (a, b) = size a + size b
  _ <+> _ = 0
instance () => Sized () where
  size () = 7

lookup :: (Eq k) => k -> Table k v -> Maybe v
lookup = Prelude.lookup

area :: Shape -> Double
area Circle {radius = r} = 3 * r * r
area s@Box {} = width s * height s
area Dot {} = 0

left (a :*: _) = a
left (a :|: _) = a
left ((a : _) `With` _) = a

(f `andThen` g) x = g (f x)

main :: IO ()
main = do
  let box = Box {height = 2, name = "b", width = 1.5}
  print (map area [Circle "c" 2, box, box {width = 4} {height = 0.25e1}, Dot])
  print (map name [box {Main.name = "c"}, Circle {name = "d", radius = 1}])
  print (map left [1 :*: Just 'a', (:|:) 2 'b', [3] `With` ('c', 'd')], (%%) (:%%) {(%%) = 4})
  print (unwrap (Wrap (Just 1)), second (Loose 1 (\n -> (n, [n]))) 5)
  print (bulk (True, ()), True <+> True, (True, True) <+> (True, True))
  print (lookup (2 :: Id) (zip [1 ..] (L.sort "cab")), L.foldl' (flip (:)) [] (map toUpper "ab"))
  print (2 ^ 64, 1 / 3, (succ `andThen` negate) 1, case 1 :+ 2 of a :+ b -> a + b)
  print [1.5, 1e3, 1E-2, 12.5e+1, 0.000, 007.50 :: Double]
  print (map (\x -> case x of { -1.5 -> 'a'; 2e0 -> 'b'; _ -> 'c'}) [-1.5, 2, 0 :: Double])
