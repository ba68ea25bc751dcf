A literate program, whose code is marked. This "line and {- this one are prose.

> {-# LANGUAGE TupleSections #-}
> module Main where

Prose may stand inside a declaration.

> main = do
>   print (map (,'a') [1, 2])

  > This is prose too, because its mark is indented.

>   print x
>  where
>	x = 3
