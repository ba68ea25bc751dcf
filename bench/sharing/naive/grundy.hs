-- The value of a position in Wythoff's game: the least number that no move leads to.
import Data.List (sort)

least :: [Int] -> Int
least = foldl (\free x -> if x == free then free + 1 else free) 0 . sort

value :: Int -> Int -> Int
value a b = least ([value (a - k) b | k <- [1 .. a]] ++ [value a (b - k) | k <- [1 .. b]]
                   ++ [value (a - k) (b - k) | k <- [1 .. min a b]])

main :: IO ()
main = print (value 110 100)
