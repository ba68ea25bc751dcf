module Data.Either (Either (..), either, lefts, rights, partitionEithers, isLeft, isRight, fromLeft, fromRight) where

lefts :: [Either a b] -> [a]
lefts list = [x | Left x <- list]

rights :: [Either a b] -> [b]
rights list = [y | Right y <- list]

partitionEithers :: [Either a b] -> ([a], [b])
partitionEithers [] = ([], [])
partitionEithers (first : rest) = either (\x -> (x : xs, ys)) (\y -> (xs, y : ys)) first
  where
    (xs, ys) = partitionEithers rest

isLeft, isRight :: Either a b -> Bool
isLeft (Left _) = True
isLeft (Right _) = False
isRight e = not (isLeft e)

fromLeft :: a -> Either a b -> a
fromLeft z e = either id (const z) e

fromRight :: b -> Either a b -> b
fromRight z e = either (const z) id e
