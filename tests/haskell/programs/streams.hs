-- Infinite and circular values, closures, and recursion far deeper than a C stack.
import Data.List

fibs = 0 : 1 : zipWith (+) fibs (tail fibs)
primes = 2 : filter (\n -> all ((/= 0) . mod n) (takeWhile (\p -> p * p <= n) primes)) [3, 5 ..]
hamming = 1 : foldr1 merge [map (* k) hamming | k <- [2, 3, 5]]
  where
    merge a@(x : xs) b@(y : ys) = case compare x y of
      LT -> x : merge xs b
      EQ -> x : merge xs ys
      GT -> y : merge a ys
pascal = iterate (\row -> zipWith (+) (0 : row) (row ++ [0])) [1]
lookAndSay = iterate (concatMap (\g -> show (length g) ++ [head g]) . group) "1"
kolakoski = 1 : 2 : drop 2 (concat (zipWith replicate kolakoski (cycle [1, 2])))
fix f = let x = f x in x
loeb fs = xs where xs = map ($ xs) fs

data Ring a = Ring (Ring a) a (Ring a)
ring xs = first where
  (first, final) = go final xs first
  go before [] after = (after, before)
  go before (y : ys) after = let this = Ring before y rest; (rest, end) = go this ys after in (this, end)

data Memo = Memo Memo Integer Memo
collatz :: Int -> Integer
collatz 1 = 0
collatz n = 1 + at table (if even n then n `div` 2 else 3 * n + 1)
table = grow 1 where grow n = Memo (grow (2 * n)) (collatz n) (grow (2 * n + 1))
at t n = case walk n of Memo _ v _ -> v
  where
    walk 1 = t
    walk k | Memo l _ r <- walk (k `div` 2) = if even k then l else r

data Nat = Z | S Nat deriving (Eq, Ord, Show)
infinity = S infinity

factorial n k = if n == 0 then k 1 else factorial (n - 1) (k . (* n))
parity n = isEven n where { isEven 0 = True; isEven k = isOdd (k - 1); isOdd 0 = False; isOdd k = isEven (k - 1) }
adders = [\x -> \y -> x * i + y | i <- [1 ..]]

main = do
  print (fibs !! 100, primes !! 300, hamming !! 1000, pascal !! 8, lookAndSay !! 7, take 12 kolakoski)
  print (fix (\f n -> if n < 2 then 1 else n * f (n - 1)) 10, take 3 (fix ('a' :)), loeb [length, (!! 2), (* 2) . head])
  print [x | Ring _ x _ <- take 5 (iterate (\(Ring before _ _) -> before) (ring "abc"))]
  print (maximum [(collatz n, n) | n <- [1 .. 300]], S (S Z) < infinity, min infinity (S Z))
  print (factorial 20 id, parity 100001, [f 10 1 | f <- take 3 adders], foldr (.) id (replicate 100000 (+ 1)) 0)
  print (foldr (+) 0 [1 .. 200000], foldl (+) 0 [1 .. 200000], length (show (iterate S Z !! 20000)))
  print (let (a, b) = span (< 100000) [1 ..] in (length a, head b), take 3 (fst (partition even [1 ..])))
