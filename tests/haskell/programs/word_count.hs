-- Reads its input.
import Data.Char
import Data.List
import Data.Ord

main :: IO ()
main = do
  putStrLn "counts"
  interact $ \input ->
    let (header : body) = lines input
        counts = map (\ws -> (head ws, length ws)) . group . sort . words . map clean $ unlines body
        clean c = if isAlpha c then toLower c else ' '
    in unlines [w ++ ' ' : replicate n '*' | (w, n) <- take (read header) (sortOn (Down . snd) counts)]
  putStrLn "done"
