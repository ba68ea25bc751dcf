-- Text: spells numbers out, then splits the text again and counts its words and letters.
import Data.Char (isAlpha, toUpper)
import Data.List (foldl')

spell :: Int -> String
spell n
  | n < 20 = small !! n
  | n < 100 = tens !! (n `div` 10 - 2) ++ rest "-" 10
  | n < 1000 = spell (n `div` 100) ++ " hundred" ++ rest " and " 100
  | otherwise = spell (n `div` 1000) ++ " thousand" ++ rest ", " 1000
  where rest joint unit = if n `mod` unit == 0 then "" else joint ++ spell (n `mod` unit)

small, tens :: [String]
small = words "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
              \seventeen eighteen nineteen"
tens = words "twenty thirty forty fifty sixty seventy eighty ninety"

data Counts = Tip | Counts !Counts String !Int !Counts

count :: Counts -> String -> Counts
count Tip w = Counts Tip w 1 Tip
count (Counts a v n b) w = case compare w v of
  LT -> Counts (count a w) v n b
  EQ -> Counts a v (n + 1) b
  GT -> Counts a v n (count b w)

listed :: Counts -> [String]
listed Tip = []
listed (Counts a w n b) = listed a ++ [w ++ " " ++ show n] ++ listed b

main :: IO ()
main = putStr . unlines . listed . foldl' count Tip . concatMap (words . map clean) . lines $ text
  where
    text = unlines [show n ++ ": " ++ spell n | n <- [1 .. 40000]]
    clean c = if isAlpha c then toUpper c else ' '
