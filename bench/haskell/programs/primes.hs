-- Primes by trial division of a list that feeds itself, and by a pipeline of filters.
primes :: [Int]
primes = 2 : filter isPrime [3, 5 ..]

isPrime :: Int -> Bool
isPrime n = all (\p -> n `mod` p /= 0) (takeWhile (\p -> p * p <= n) primes)

sieve :: [Int] -> [Int]
sieve (p : ns) = p : sieve [n | n <- ns, n `mod` p /= 0]

main :: IO ()
main = print (primes !! 30000, sieve [2 ..] !! 1500)
