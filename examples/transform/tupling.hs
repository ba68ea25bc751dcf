-- Functions that do the same walk twice (Burstall and Darlington's examples of tupling).

fib :: Int -> Integer
fib 0 = 1
fib 1 = 1
fib n = fib (n - 1) + fib (n - 2)

total :: [Int] -> Int
total []       = 0
total (x : xs) = x + total xs

count :: [Int] -> Int
count []       = 0
count (_ : xs) = 1 + count xs

average :: [Int] -> Int
average xs = total xs `div` count xs

main :: IO ()
main = print (fib 20, average [1 .. 9])
