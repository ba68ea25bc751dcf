-- Functions, truth values, pairs, Maybe, Either, equality and order.

infixr 9 .
infixr 5 :|
infix 4 ==, /=, <, <=, >, >=
infixr 3 &&
infixr 2 ||
infixr 0 $, $!

type String = [Char]

data Bool = False | True deriving (Eq, Ord, Show, Read, Enum, Bounded, Ix)
data Ordering = LT | EQ | GT deriving (Eq, Ord, Show, Read, Enum, Bounded, Ix)
data Maybe a = Nothing | Just a deriving (Eq, Ord, Show, Read)
data Either a b = Left a | Right b deriving (Eq, Ord, Show, Read)
data NonEmpty a = a :| [a] deriving (Eq, Ord, Show, Read, Functor, Foldable, Traversable)

class Eq a where
  (==), (/=) :: a -> a -> Bool
  x == y = not (x /= y)
  x /= y = not (x == y)

class Eq a => Ord a where
  compare :: a -> a -> Ordering
  (<), (<=), (>), (>=) :: a -> a -> Bool
  max, min :: a -> a -> a
  compare x y = if x == y then EQ else if x <= y then LT else GT
  x < y = case compare x y of { LT -> True; _ -> False }
  x <= y = case compare x y of { GT -> False; _ -> True }
  x > y = case compare x y of { GT -> True; _ -> False }
  x >= y = case compare x y of { LT -> False; _ -> True }
  max x y = if x <= y then y else x
  min x y = if x <= y then x else y

deriving instance Eq a => Eq [a]
deriving instance Ord a => Ord [a]

id :: a -> a
id x = x

const :: a -> b -> a
const x _ = x

asTypeOf :: a -> a -> a
asTypeOf x _ = x

flip :: (a -> b -> c) -> b -> a -> c
flip f x y = f y x

(.) :: (b -> c) -> (a -> b) -> a -> c
(.) f g x = f (g x)

($), ($!) :: (a -> b) -> a -> b
f $ x = f x
f $! x = x `seq` f x

until :: (a -> Bool) -> (a -> a) -> a -> a
until done f x = if done x then x else until done f (f x)

otherwise :: Bool
otherwise = True

not :: Bool -> Bool
not x = if x then False else True

(&&), (||) :: Bool -> Bool -> Bool
x && y = if x then y else False
x || y = if x then True else y

fst :: (a, b) -> a
fst (x, _) = x

snd :: (a, b) -> b
snd (_, y) = y

curry :: ((a, b) -> c) -> a -> b -> c
curry f x y = f (x, y)

uncurry :: (a -> b -> c) -> (a, b) -> c
uncurry f pair = f (fst pair) (snd pair)

maybe :: b -> (a -> b) -> Maybe a -> b
maybe z _ Nothing = z
maybe _ f (Just x) = f x

either :: (a -> c) -> (b -> c) -> Either a b -> c
either f _ (Left x) = f x
either _ g (Right y) = g y

_between :: Ord a => a -> a -> a -> Bool
_between low high x = low <= x && x <= high
