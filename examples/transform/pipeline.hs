-- Three passes, with two lists between them.

total :: [Integer] -> Integer
total []       = 0
total (x : xs) = x + total xs

square :: Integer -> Integer
square x = x * x

oddSquares :: [Integer] -> Integer
oddSquares numbers = total (map square (filter odd numbers))

main :: IO ()
main = print (oddSquares [1 .. 100])
