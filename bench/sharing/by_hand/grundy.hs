-- A lazy array over the positions.
import Data.Array
import Data.List (sort)

least :: [Int] -> Int
least = foldl (\free x -> if x == free then free + 1 else free) 0 . sort

value :: Int -> Int -> Int
value first second = table ! (first, second)
  where
    table = listArray ((0, 0), (first, second)) [at a b | a <- [0 .. first], b <- [0 .. second]]
    at a b = least ([table ! (a - k, b) | k <- [1 .. a]] ++ [table ! (a, b - k) | k <- [1 .. b]]
                    ++ [table ! (a - k, b - k) | k <- [1 .. min a b]])

main :: IO ()
main = print (value 110 100)
