-- The shortest round trip, by trying each town that is left as the next.
import Data.List (delete)

distance :: Int -> Int -> Int
distance a b = 1 + (a * b * 31 + (a + b) * 17) `mod` 97

tour :: Int -> [Int] -> Int
tour here [] = distance here 0
tour here left = minimum [distance here next + tour next (delete next left) | next <- left]

main :: IO ()
main = print (tour 0 [1 .. 15])
