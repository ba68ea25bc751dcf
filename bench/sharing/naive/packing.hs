-- The greatest value of the items, each a weight and a value, that fit into a bag.
pack :: [(Int, Int)] -> Int -> Int
pack [] _ = 0
pack ((weight, value) : items) room
  | weight > room = pack items room
  | otherwise = max (pack items room) (value + pack items (room - weight))

main :: IO ()
main = print (pack [(5 + i * 37 `mod` 61, 1 + i * 53 `mod` 97) | i <- [1 .. 300]] 5000)
