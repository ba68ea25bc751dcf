-- Loops over Ints that use all 64 bits, and over tuples, long enough to be compiled to machine code.
import Data.Bits
import Data.Char (ord)
import Data.Complex
import Data.List (foldl')

polynomial :: String -> Int
polynomial = foldl' (\h c -> ord c + h * 31) 0

scramble :: Int -> Int -> Int
scramble 0 h = h
scramble n h = scramble (n - 1) $! ((h * 1099511628211) `xor` n) + ((h - 7) .&. (h + h)) * ((h + 1) .|. n)

next :: Int -> Int
next x = x * 6364136223846793005 + 1442695040888963407

parts :: Int -> Int -> [Int]
parts d x =
  [x `div` 1000, x `mod` 1000, x `quot` 7, x `rem` 7, x `div` 2, x `mod` 64, x `div` d, x `mod` d, x `quot` d, x `rem` d]

edges :: [Int]
edges = [minBound, minBound + 1, -(2 ^ 62) - 1, -(2 ^ 62), -1, 0, 2 ^ 62 - 1, 2 ^ 62, maxBound]

-- Integers near 64 bits are divided like Ints only if they fit.
near :: [Integer]
near = [s * (2 ^ e + d) | s <- [1, -1], e <- [62, 63, 64], d <- [-1, 0, 1]]

orbit :: Int -> Complex Double -> Complex Double -> Complex Double
orbit 0 z _ = z
orbit n z c = z `seq` orbit (n - 1) (z ^ 2 + c) c

moments :: [Double] -> (Double, Double, Int)
moments = foldl' (\(a, b, n) x -> a `seq` b `seq` n `seq` (a + x ^ 3, b + x ^ 7, n + 1)) (0, 0, 0)

main :: IO ()
main = do
  let randoms = take 3000 (iterate next 1) ++ edges
  print (polynomial (concatMap show randoms))
  print (scramble 5000 1)
  print [sum (concatMap (parts d) randoms) | d <- [3, -5, 1, 2 ^ 61, 2 ^ 62, minBound]]
  print (sum [a * b + (a - b) `div` 3 | _ <- [1 .. 30], a <- edges, b <- edges])
  print (sum [n `div` d + n `rem` d + n `mod` 10 | n <- concat (replicate 100 near), d <- [7, -7]])
  print (orbit 3000 0 ((-0.5) :+ 0.5), moments [0.1, 0.2 .. 300])
