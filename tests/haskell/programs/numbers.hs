-- Integers on both sides of a machine word.
edges :: [Integer]
edges = [s * (2 ^ p + d) | p <- [0, 31, 62, 63, 64], d <- [-1, 0], s <- [1, -1]]

digest :: [Integer] -> Integer
digest = foldl (\h x -> (h * 1000003 + x) `mod` (2 ^ 89 - 1)) 7

isqrt :: Integer -> Integer
isqrt n = until (\x -> x * x <= n) (\x -> (x + n `div` x) `div` 2) n

piDigits :: [Integer]
piDigits = go (1, 0, 1, 1, 3, 3)
  where
    go (q, r, t, k, n, l)
      | 4 * q + r - t < n * t = n : go (10 * q, 10 * (r - n * t), t, k, 10 * (3 * q + r) `div` t - 10 * n, l)
      | otherwise = go (q * k, (2 * q + r) * l, t * l, k + 1, (q * (7 * k + 2) + r * l) `div` (t * l), l + 2)

main = do
  print edges
  print [digest [f a b | a <- edges, b <- edges] | f <- [(+), (-), (*), gcd, lcm, max, min]]
  print [digest [f a b | a <- edges, b <- edges, b /= 0] | f <- [div, mod, quot, rem]]
  print [digest (map f edges) | f <- [abs, signum, negate, succ, pred, (^ 3), read . show]]
  print [length [() | a <- edges, b <- edges, f a b] | f <- [(<), (<=), (==), (/=), (>), (>=)]]
  print [(divMod a b, quotRem a b) | a <- [7, -7], b <- [2, -2]]
  print (0 ^ 0, gcd 0 0, lcm 0 5, gcd (-4) 6, 0xFF, 0o17, 0XaB, 007, even (2 ^ 70), odd (-3))
  print ([2 ^ 62 - 2 .. 2 ^ 62 + 1], [10, 7 .. -3], [5 .. 1], take 3 [1, 1 ..], take 2 [2, 2 .. 2], [3, 3 .. 2], [1, 5 .. 2])
  print (isqrt (2 * 10 ^ 60), product [1 .. 30], length (show (3 ^ 5000)))
  putStrLn (concatMap show (take 60 piDigits))
  print (map read ["12", " -3 ", "(4)", "0x1f", "123456789012345678901234567890"] :: [Integer])
  print (reads "12 rest" :: [(Int, String)], length (reads "x" :: [(Int, String)]), fromIntegral (length "ab") * 2 ^ 64)
  print (Just (-1), [-1], (-1, -2), Left (-3) :: Either Int Int, showsPrec 7 (-5) "!", shows 5 "!")
