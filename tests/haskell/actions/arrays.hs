-- Immutable arrays.
import Control.Exception
import Data.Array
import qualified Data.Array.Unboxed as U

data Colour = Red | Green | Blue deriving (Eq, Ord, Show, Read, Ix)

attempt :: Show a => a -> IO ()
attempt x = (evaluate x >>= print) `catch` \(ErrorCall message) -> putStrLn message

main :: IO ()
main = do
  let fibs = listArray (0, 15) (0 : 1 : [fibs ! (n - 1) + fibs ! (n - 2) | n <- [2 ..]]) :: Array Int Integer
      grid = array ((Red, 'a'), (Green, 'b')) (zip (range ((Red, 'a'), (Blue, 'b'))) "wxyz")
      short = listArray (1, 3) "ab" :: Array Integer Char
      empty = listArray (1, 0) [] :: Array Int ()
  print (fibs ! 15, length fibs, sum fibs, bounds fibs)
  print (Just grid, grid ! (Green, 'a'), fmap succ grid // [((Red, 'b'), '1'), ((Red, 'b'), '2')])
  print (accumArray (+) 0 (0, 4) [(n * n `mod` 5, n) | n <- [1 .. 1100]] :: Array Int Int)
  print (accum (flip (:)) (listArray (False, True) ["", "x"]) [(True, 'y'), (True, 'z')])
  print (ixmap (1, 2) (\n -> 16 - n) fibs :: Array Int Integer)
  print (empty, empty == listArray (5, 2) [], compare grid (fmap succ grid), traverse (\c -> [c, '_']) grid !! 5)
  print (read (show grid) == grid)
  mapM_ attempt [short ! 2, short ! 3, short ! 4, grid ! (Blue, 'a')]

  let counts = U.accumArray (+) 0 ('a', 'c') (zip "abca" [1 ..]) :: U.UArray Char Int
  print (counts, U.amap even counts, counts U.// [('b', 0)] < counts, U.listArray (0, 2) [0.5] :: U.UArray Int Float)
  attempt (U.bounds (U.listArray (0, 1) [1, errorWithoutStackTrace "strict"] :: U.UArray Int Int))
