-- The primitives for Int, Double and Float, at their edges and as keys of shared functions.
import Data.Bits
import Data.Int
import Data.Ratio
import Data.Word
import Numeric

inverse :: Double -> Double
inverse x = 1 / x

next :: Int -> Int
next seed = seed * 6364136223846793005 + 1442695040888963407

power :: Int -> Integer
power n = 2 ^ n

main :: IO ()
main = do
  let nan = 0 / 0 :: Double
  print (take 4 (iterate next 1), maxBound + 1 :: Int, minBound - 1 :: Int, negate minBound :: Int, 2 ^ 62 * 2 :: Int)
  print [(n `quot` d, n `rem` d, n `div` d, n `mod` d) | n <- [minBound, maxBound :: Int], d <- [-7, 2 ^ 62]]
  print (map inverse [0, -0, 0, nan, 4, 1 / 0])
  print [(x == y, x /= y, x < y, x >= y, compare x y, [x] == [y]) | (x, y) <- [(nan, nan), (0, -0), (1, nan), (1, 2)]]
  print (0.1 + 0.2 :: Double, 0.1 + 0.2 :: Float, realToFrac (0.1 :: Float) :: Double, 16777216 + 1 :: Float)
  print ([sqrt 2, exp 1, log 10, 2 ** 0.5, atan 1, cosh 1] :: [Double], [sqrt 2, sin 1, 2 ** 0.5] :: [Float])
  print [(truncate x, round x, floor x, ceiling x) | x <- [-2.5, -0.5, 1.5, 2.5, 1e19 :: Double]]
  print (map decodeFloat [1, 5e-324, 0, 1 / 0 :: Double], decodeFloat (1e-45 :: Float), floatToDigits 10 (0.015 :: Double))
  print [encodeFloat 3 (-1075), encodeFloat 1 maxBound, fromInteger (power 64 - 1), fromInteger (power 2000) :: Double]
  print [fromRational (1 % 3), fromRational (power 1100 % (power 1099 + 1)), fromRational (-1 % power 1074) :: Double]
  print [(isNaN x, isInfinite x, isNegativeZero x, isDenormalized x) | x <- [0 / 0, -1 / 0, -0, 1e-40 :: Float]]
  print [(n .&. m, n .|. m, xor n m, gcd n m) | n <- [-6, power 70 - 2], m <- [0, 12, -power 64]]
  print (shiftL 3 62 :: Int, shiftL (-3) 62 :: Integer, shiftR (-power 70) 68, shiftR (-1) 100 :: Int, popCount (-1 :: Int))
  print (shiftL 1 3000 == power 3000, fromIntegral (-1 :: Int) :: Word64, fromIntegral (200 :: Int) :: Int8, 255 + 2 :: Word8)
