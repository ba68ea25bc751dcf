-- Searches as they are set in courses: sudoku, countdown, life, Hanoi, and a truth table.
import Data.List
import Data.Char (digitToInt, intToDigit)

chunks n = takeWhile (not . null) . map (take n) . iterate (drop n)

sudoku :: [[Int]] -> [[[Int]]]
sudoku grid
  | null holes = [grid]
  | otherwise = concat [sudoku (set r c v) | v <- vs]
  where
    holes = [(length o, r, c, o) | (r, row) <- zip [0 ..] grid, (c, 0) <- zip [0 ..] row, let o = options r c]
    (_, r, c, vs) = minimum holes
    options r c = [1 .. 9] \\ (grid !! r ++ map (!! c) grid ++ concatMap (third c) (third r grid))
    third i = take 3 . drop (i - i `mod` 3)
    set r c v = [[if (i, j) == (r, c) then v else x | (j, x) <- zip [0 ..] row] | (i, row) <- zip [0 ..] grid]

data Op = Add | Sub | Mul | Div deriving (Show, Enum)
data Expr = Val Int | App Op Expr Expr deriving Show

results [n] = [(Val n, n)]
results ns = [ (App o l r, v)
             | (ls, rs) <- init (tail (zip (inits ns) (tails ns)))
             , (l, x) <- results ls, (r, y) <- results rs
             , o <- [Add ..], Just v <- [apply o x y] ]
  where
    apply Add x y | x <= y = Just (x + y)
    apply Sub x y | x > y = Just (x - y)
    apply Mul x y | x <= y = Just (x * y)
    apply Div x y | (q, 0) <- x `divMod` y = Just q
    apply _ _ _ = Nothing

life cells = [p | g@(p : _) <- group (sort (concatMap around cells)), length g == 3 || length g == 2 && p `elem` cells]
  where around (x, y) = [(x + i, y + j) | i <- [-1 .. 1], j <- [-1 .. 1], (i, j) /= (0, 0)]

hanoi 0 _ _ _ = id
hanoi n a b c = hanoi (n - 1) a c b . ((a, b) :) . hanoi (n - 1) c b a

roman 0 = ""
roman n = let (v, s) = head (dropWhile ((> n) . fst) table) in s ++ roman (n - v)
  where table = zip [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1] (words "M CM D CD C XC L XL X IX V IV I")

main = do
  mapM_ (putStrLn . map intToDigit) . head . sudoku . chunks 9 . map digitToInt $
    "530070000600195000098000060800060003400803001700020006060000280000419005000080079"
  print (take 2 [e | ns <- concatMap permutations (subsequences [1, 3, 7, 10]), not (null ns), (e, 24) <- results ns])
  let glider = iterate life [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] !! 8
  putStr $ unlines [[if (x, y) `elem` glider then '#' else '.' | x <- [0 .. 5]] | y <- [0 .. 5]]
  print (hanoi 3 'a' 'b' 'c' [], map roman [1994, 2024, 3999])
  sequence_ [putStrLn (unwords (map (pad . show) [a, b, a <= b])) | let pad s = take 5 (s ++ repeat ' '), a <- [False ..], b <- [False ..]]
