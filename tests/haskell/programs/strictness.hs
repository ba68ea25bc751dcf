{-# LANGUAGE BangPatterns #-}
-- In which order patterns evaluate, with bangs, newtypes and overloaded literals; and what is missing.
import Control.Exception
import Data.Functor.Identity
import Data.Int
import Data.Ratio
import Data.Word

data Person = Person { name :: String, age :: Int } | Nobody
newtype Box = Box Int

class Greeter a where
  greet, leave :: a -> String
instance Greeter Bool where greet _ = "hello"

outcome :: Show a => a -> IO ()
outcome x = try (evaluate (length (show x))) >>= putStrLn . either failed (const (show x))
  where
    failed :: SomeException -> String
    failed _ = "fails"

literalFirst :: Double -> [a] -> Int
literalFirst 0 (_ : _) = 1
literalFirst _ _ = 2

inList :: [Double] -> Int
inList [0, -1.5] = 1
inList _ = 2

bangLater :: Bool -> a -> Int
bangLater True !_ = 1
bangLater False _ = 2

bangFirst :: a -> [b] -> Int
bangFirst !_ [] = 1
bangFirst _ _ = 2

bangBetween :: (Bool, a, Bool) -> Int
bangBetween (True, !_, True) = 1
bangBetween _ = 2

total :: Int -> [Int] -> Int
total !sofar [] = sofar
total !sofar (x : xs) = total (sofar + x) xs

main :: IO ()
main = do
  mapM_ outcome [literalFirst 1 undefined, literalFirst (-0) "a", literalFirst 0 undefined]
  mapM_ outcome [inList (1 : undefined), inList [0, -1.5], inList (0 : 1 : undefined), inList (0 : -1.5 : undefined)]
  mapM_ outcome [bangLater False undefined, bangLater True undefined, bangFirst undefined "a", bangFirst () "a"]
  mapM_ outcome [bangBetween (False, undefined, True), bangBetween (True, undefined, False), total 0 [1 .. 100]]
  outcome (let !x = undefined :: Int in 1)
  outcome (let !(a, b) = (undefined :: Int, 2) in b)
  outcome (let !(Just a) = Nothing :: Maybe Int in 1)
  outcome (let (!a, b) = (undefined :: Int, 2) in 1)
  outcome (let (!a, b) = (undefined :: Int, 2) in b)
  outcome (case undefined of Box _ -> 1)
  outcome (case undefined of Box !_ -> 1)
  outcome (case undefined of Identity _ -> 1)
  outcome (Identity (undefined :: Int) `seq` 1)
  outcome [x | (!_, x) <- [((), 1), (undefined, 2)]]
  outcome [x | (0.5, x) <- [(1 % 2, 'a'), (1, 'b')]]
  outcome (do { (0, x) <- [(0.0, 'a'), (1, 'b')]; Just y <- [Nothing, Just x]; return y })
  outcome (do { let { !x = undefined :: Int }; Just 1 })
  mapM_ outcome [greet True, leave True, name Nobody, name Person { name = "Ada" }, show (age Person { name = "Ada" })]
  print (300 :: Word8, -1 :: Word, 200 :: Int8, -129 :: Int8, 9223372036854775808 :: Int, -0.0 :: Double, 1e400 :: Float)
  print ([x | (255, x) <- [(-1 :: Word8, 'a')]], -2.5e-1 :: Rational, 1e3 :: Rational, 0.1 :: Float, negate (minBound :: Int))
  print (fromIntegral (2 ^ 64 + 3 :: Integer) :: Int, realToFrac (0.1 :: Float) :: Double, fromIntegral (-1 :: Int) :: Word16)
