-- Fibonacci numbers by their definition: exponential until equal calls are shared, and linear then.
--
-- Try:
--   atonce run examples/sharing/fib.hs -s lazy --stats -
--   atonce run examples/sharing/fib.hs -s memo --stats -
--   atonce run examples/sharing/fib.hs -e 'fib 300'

fib :: Integer -> Integer
fib 0 = 1
fib 1 = 1
fib n = fib (n - 1) + fib (n - 2)

main :: IO ()
main = print (fib 30)
