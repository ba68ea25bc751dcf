-- Programs whose orders of growth are known. The result of each is small, so that printing it costs nothing.
count :: Int -> Int -> Int
count k total = if k == 0 then total else count (k - 1) $! total + 1

halve :: Int -> Int
halve n = if n <= 1 then 0 else 1 + halve (n `div` 2)

-- In these three, no two calls have equal arguments.
divide, square, cube :: Int -> Int -> Int
divide n total = if n <= 1 then total + 1 else divide (n `div` 2) $! divide (n - n `div` 2) $! count n total
square n total = if n == 0 then total else square (n - 1) $! count n total
cube n total = if n == 0 then total else cube (n - 1) $! square n total

tree :: Int -> Int -> Int
tree n total = if n == 0 then total + 1 else tree (n - 1) $! tree (n - 1) total

orders :: Int -> Int -> Int -> Int
orders n k total
  | n == 0 = total + 1
  | k == 0 = total
  | otherwise = orders n (k - 1) $! orders (n - 1) (n - 1) total

-- These repeat their calls, so that sharing lowers the order.
fib :: Int -> Integer
fib n = if n < 2 then 1 else (fib (n - 1) + fib (n - 2)) `mod` 1000

paths :: Int -> Int -> Int
paths a b = if a == 0 || b == 0 then 1 else (paths (a - 1) b + paths a (b - 1)) `mod` 1000

triangle :: Int -> Int
triangle n = if n == 0 then 0 else halve 1 + climb n + triangle (n - 1)

climb :: Int -> Int
climb n = if n == 0 then 0 else 1 + climb (n - 1)

-- Spends a fixed number of steps first.
after :: Int -> a -> a
after steps result = count (steps `div` 4) 7777777 `seq` result
