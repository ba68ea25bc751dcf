-- Sudoku by backtracking from the cell with the fewest candidates.
import Data.Char (digitToInt, intToDigit)
import Data.List (delete, minimumBy, sort)
import Data.Ord (comparing)

type Cell = (Int, Int)

sees :: Cell -> Cell -> Bool
sees (r, c) (r', c') = r == r' || c == c' || (r `div` 3 == r' `div` 3 && c `div` 3 == c' `div` 3)

assign :: [(Cell, [Int])] -> (Cell, Int) -> [(Cell, [Int])]
assign open (cell, v) = [(other, if sees cell other then delete v vs else vs) | (other, vs) <- open, other /= cell]

solve :: [(Cell, [Int])] -> [[(Cell, Int)]]
solve [] = [[]]
solve open = [(cell, v) : rest | v <- vs, rest <- solve (assign open (cell, v))]
  where (cell, vs) = minimumBy (comparing (length . snd)) open

solutions :: String -> [String]
solutions puzzle = [map (intToDigit . snd) (sort (given ++ found)) | found <- solve (foldl assign blank given)]
  where
    cells = [(r, c) | r <- [0 .. 8], c <- [0 .. 8]]
    given = [(cell, digitToInt d) | (cell, d) <- zip cells puzzle, d /= '.']
    blank = [(cell, [1 .. 9]) | cell <- cells]

main :: IO ()
main = mapM_ putStrLn (solutions "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..")
