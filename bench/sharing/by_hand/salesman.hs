-- Held and Karp's table, as a lazy array over the town and the set of those left, in bits.
import Data.Array
import Data.Bits

distance :: Int -> Int -> Int
distance a b = 1 + (a * b * 31 + (a + b) * 17) `mod` 97

tour :: Int -> Int
tour towns = table ! (0, every)
  where
    every = bit towns - 1 :: Int
    table = listArray ((0, 0), (towns, every)) [from here left | here <- [0 .. towns], left <- [0 .. every]]
    from here 0 = distance here 0
    from here left =
      minimum [distance here next + table ! (next, clearBit left (next - 1)) | next <- [1 .. towns], testBit left (next - 1)]

main :: IO ()
main = print (tour 15)
