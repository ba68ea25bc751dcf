-- Binomial coefficients by Pascal's rule, which makes the same calls again and again.
--   atonce tabulate choose.hs choose 0..6 0..6

choose :: Int -> Int -> Integer
choose n k
  | n < k            = 0
  | k == 0 || k == n = 1
  | otherwise        = choose (n - 1) (k - 1) + choose (n - 1) k

main :: IO ()
main = print (choose 6 2)
