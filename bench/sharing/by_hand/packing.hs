-- A lazy array over the number of items passed and the room that is left.
import Data.Array

pack :: [(Int, Int)] -> Int -> Int
pack list size = table ! (0, size)
  where
    count = length list
    items = listArray (0, count - 1) list
    table = listArray ((0, 0), (count, size)) [best i room | i <- [0 .. count], room <- [0 .. size]]
    best i room
      | i == count = 0
      | weight > room = table ! (i + 1, room)
      | otherwise = max (table ! (i + 1, room)) (value + table ! (i + 1, room - weight))
      where (weight, value) = items ! i

main :: IO ()
main = print (pack [(5 + i * 37 `mod` 61, 1 + i * 53 `mod` 97) | i <- [1 .. 300]] 5000)
