-- The combinators of arrows, for functions alone.
module Control.Arrow where

infixr 3 ***, &&&
infixr 2 +++, |||
infixr 1 >>>, <<<

arr :: (a -> b) -> a -> b
arr f = f

(>>>) :: (a -> b) -> (b -> c) -> a -> c
(>>>) f g x = g (f x)

(<<<) :: (b -> c) -> (a -> b) -> a -> c
(<<<) g f x = g (f x)

first :: (a -> b) -> (a, c) -> (b, c)
first f ~(x, y) = (f x, y)

second :: (a -> b) -> (c, a) -> (c, b)
second f ~(x, y) = (x, f y)

(***) :: (a -> b) -> (c -> d) -> (a, c) -> (b, d)
(***) f g ~(x, y) = (f x, g y)

(&&&) :: (a -> b) -> (a -> c) -> a -> (b, c)
(&&&) f g x = (f x, g x)

left :: (a -> b) -> Either a c -> Either b c
left f = f +++ id

right :: (a -> b) -> Either c a -> Either c b
right f = id +++ f

(+++) :: (a -> b) -> (c -> d) -> Either a c -> Either b d
f +++ g = either (Left . f) (Right . g)

(|||) :: (a -> c) -> (b -> c) -> Either a b -> c
(|||) = either
