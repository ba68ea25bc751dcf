-- Textbook programs, which classics.steps improves by laws and by unfolding the library's functions.

data Tree a = Leaf | Node (Tree a) a (Tree a)

factorial :: Integer -> Integer
factorial 0 = 1
factorial n = n * factorial (n - 1)

total :: [Int] -> Int
total []       = 0
total (x : xs) = x + total xs

flatten :: Tree a -> [a]
flatten Leaf         = []
flatten (Node l x r) = flatten l ++ x : flatten r

square :: Int -> Int
square x = x * x

sumOfSquares :: [Int] -> Int
sumOfSquares xs = sum (map square xs)

lengthOfBoth :: [a] -> [a] -> Int
lengthOfBoth xs ys = length (xs ++ ys)

fourthPowers :: [Int] -> [Int]
fourthPowers xs = map square (map square xs)

main :: IO ()
main = do
  print (factorial 20, total [1 .. 100], flatten (Node (Node Leaf 'a' Leaf) 'b' (Node Leaf 'c' Leaf)))
  print (sumOfSquares [1 .. 10], lengthOfBoth "ab" "cde", fourthPowers [1, 2, 3])
