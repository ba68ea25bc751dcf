{-# LANGUAGE BangPatterns, TupleSections #-}
{-# language LambdaCase,
             MultiWayIf #-}
-- A comment may stand between pragmas.
{-# OPTIONS_GHC -Wno-tabs -XScopedTypeVariables #-}
{-# LANGUAGE InstanceSigs, FlexibleContexts, TypeSynonymInstances, FlexibleInstances #-}
{-# LANGUAGE GeneralisedNewtypeDeriving, Haskell2010 #-}
import Control.Exception
import Data.Array

newtype Metres = Metres Int deriving (Eq, Ord, Show, Num, Enum)

class Named a where
  named :: a -> String
instance Named String where
  named :: String -> String
  named = id
instance Named (Maybe Bool) where
  named = maybe "none" show

twice :: Named [a] => [a] -> String
twice x = named x ++ named x

{-# INLINE pairs #-}
pairs :: forall a b. (Read a, Show a) => a -> b -> String -> String
pairs _ _ text = show parsed
  where
    parsed :: [a]
    parsed = map read (words text)

strict :: Int -> (Int, Int) -> Int
strict !_ (_, !_) = 0

forced :: Int -> IO ()
forced n = (evaluate n >>= print) `catch` \(ErrorCall why) -> putStrLn why

sign :: Int -> Int -> String
sign x y = if | x > 0 -> if | y > 0 -> "both"
                            | y < 0 -> "first"
              | x < 0, y < 0 -> "neither"
              | otherwise -> "zero"

main :: IO ()
main = do
  mapM_ forced [strict (error "a") (1, 2), strict 1 (error "b", 2), strict 1 (1, error "c")]
  mapM_ forced [let !x = error "d" in 1, let !(x, y) = (error "e", 1) in y, (\ !_ -> 1) (error "f")]
  let table = listArray (0, 2) "abc"
  print (table!0, table ! 1, (table!) 2, (! 0) table)
  print ((,1) 'a', (True,) 2, (,"b",) 1 2, ((,) 1 2,,(,3) 4) 5)
  print (map (\case Just n | n > 0 -> n; _ -> 0) [Just 2, Just (-1), Nothing])
  mapM_ (\case
    0 -> putStrLn "zero"
    n -> print m
      where m = n + 1) [0, 1]
  print [sign 1 1, sign 1 (-1), sign (-1) (-1), sign 0 0, if {| False -> "a" | True -> "b"}]
  n :: Double <- return 3
  let m :: Int = 4
  print (n, m, (\(k :: Integer) -> k) 5, pairs True () "True False")
  print (twice "ab", named (Just True), Metres 2 * 3, [Metres 1 .. 3])
