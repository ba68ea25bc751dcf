module Data.Function (id, const, (.), flip, ($), (&), on, fix) where

infixl 1 &
infixl 0 `on`

(&) :: a -> (a -> b) -> b
x & f = f x

on :: (b -> b -> c) -> (a -> b) -> a -> a -> c
on combine f x y = combine (f x) (f y)

fix :: (a -> a) -> a
fix f = let x = f x in x
