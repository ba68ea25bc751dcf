-- Blocks that end by indentation, by braces, and by a token that cannot continue them.
module Main (main, T (..), (<+>)) where

import Data.List (sort, (\\))
import qualified Data.Char as C
import Prelude hiding (lookup)

data T = A
       | B Int
       | C {- no record -}
  deriving ( Show
           , Eq )

infixl 6 <+>
(<+>) :: Int
      -> Int
      -> Int
a <+> b = a * 10 + b

lookup :: Int -> String
lookup n = case n of 0 -> "zero"
                     1 -> "one"
                     _ | n < 0 -> "minus " ++ rest
                       | even n -> "even"
                       where rest = lookup (-n)
                     _ -> "odd"

empty1 = 1 where
empty2 = let in 2
empty3 = let {} in 3 where {}
semis = let a = 1; b = 2;; c = 3; in a + b + c
braces = let { a = 1
; b = 2
    } in a + b
inTuple = (let a = 1 in a, case 2 of n -> n, [case x of 1 -> 'a'; _ -> 'b' | x <- [1, 2]])
inIf x = if case x of 0 -> True; _ -> False then let y = 1 in y else 2
nestedCase x y = case x of
  0 -> case y of
    0 -> "00"
    _ -> "0_"
  _ -> "__"
whereAfterCase x = case x of
    0 -> z
    _ -> z + 1
  where z = 5
alignedWhere x = case x of
  0 -> z
  _ -> z + 1
  where z = 6
letIn =
  let a = 1
      b = 2
  in
  let c = a
        + b
      f 0 = 1
      f n = n * f (n - 1)
   in f c
comprehension = [ (x, z)
                | x <- [1 .. 3]
                , let y = x * x
                      z = y + 1
                , odd x
                ]
oneLine = [y | x <- [1 .. 3], let y = x + 1, even y]
guardsInLet n = let sign | n < 0 = -1 | n == 0 = 0 | otherwise = 1 in sign
operatorAfter x = case x of
    0 -> 1
    _ -> 2
  + 10
annotated x = case x of
    0 -> 1
    _ -> 2
  :: Int
tabs x = y + z
	where
	y = x
        z = x

main :: IO ()
main = do
  print [A, B 1, C]
  print (1 <+> 2 <+> 3, map lookup [0, 1, -2, 3])
  print (empty1, empty2, empty3, semis, braces)
  print (inTuple, inIf 0, inIf 1)
  let x = 1
      y = 2
  let z = 3 in print (x + y + z)
  let w = 4
   in print w
  if x < y
    then putStrLn "less"
    else putStrLn "more"
  if x > y
  then putStrLn "more"
  else do
    putStr "not "
    putStrLn "more"
  case x of
    1 -> do
      putStrLn (nestedCase 0 1)
      putStrLn (nestedCase 1 1)
    _ -> return ()
  mapM_ (\n -> do print n
                  print (n + 1)) [10, 20]
  do { print 1; print 2 }; print 3
  print $ whereAfterCase 0
    + alignedWhere 1
  print (letIn, comprehension, oneLine, map guardsInLet [-4, 0, 4])
  print (operatorAfter 0, annotated 1, tabs 2)
  putStrLn (map C.toUpper (sort "layout" \\ "y"))
  local
  where
  local = putStrLn "end"
