-- Powers by repeated squaring. For a known exponent, only the multiplications are left.
--   atonce specialize power.hs -e 'power 13 x'

power :: Int -> Integer -> Integer
power n x
  | n == 0    = 1
  | even n    = square (power (n `div` 2) x)
  | otherwise = x * power (n - 1) x

square :: Integer -> Integer
square y = y * y

main :: IO ()
main = print (power 13 2)
