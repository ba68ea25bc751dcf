import qualified Data.Map as Map

fib :: Int -> Int
fib 0 = 0
fib 1 = 1
fib n = fib (n - 1) + fib (n - 2)

square x = x * x

power n x = if n == 0 then 1 else x * power (n - 1) x

sign n | n < 0 = "minus"
       | n == 0 = nothing
       | otherwise = "plus"
  where nothing = "zero"

scaled k xs = go xs
  where go [] = []
        go (y : ys) = k * y : go ys

count xs = case xs of
  [] -> 0
  _ : rest -> 1 + count rest

sorted [] = []
sorted (p : xs) = sorted [x | x <- xs, x < p] ++ p : sorted [x | x <- xs, x >= p]

ones = 1 : ones

fibs = 0 : 1 : zipWith (+) fibs (tail fibs)

data Box = Box { width :: Int, height :: !Int } deriving (Eq, Show)

class Shape a where area :: a -> Int
instance Shape Box where area b = width b * height b

size = Map.size (Map.fromList [(1, 'a'), (2, 'b')])

partial (Just x) = x

main = do
  name <- getLine
  putStrLn name
  print (square 3)
