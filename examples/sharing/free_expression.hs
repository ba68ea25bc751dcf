-- The expression E of Amtoft's thesis (1993, chapter 3). `h 4` does not mention y, yet lazy evaluation computes it at
-- each call of f. Fully lazy evaluation computes it once, and so do derived rules.
--
-- Try:
--   atonce run examples/sharing/free_expression.hs -s lazy -e e --stats -
--   atonce run examples/sharing/free_expression.hs -s fully-lazy -e e --stats -
--   atonce compare examples/sharing/free_expression.hs

h :: Int -> Int
h n = if n == 0 then 0 else n + h (n - 1)

e :: Int
e = (\f -> f 2 + f 3) (\y -> h 4 + y)

-- The same with n calls of f, and with h costing n: quadratic, or linear.
scaled :: Int -> Int
scaled n = (\f -> sum (map f [1 .. n])) (\y -> h n + y)

main :: IO ()
main = print (e, scaled 300)
