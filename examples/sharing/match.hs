-- One naive string matcher, with the order of comparison as a parameter. It remembers the letters of the text that it
-- has read, and works out by brute force how far they let it slide. That work does not depend on the text, so derived
-- rules keep it. Left to right they form the automaton of Knuth, Morris and Pratt: a letter's cost does not grow with
-- the pattern. Right to left they form Boyer and Moore's: the longer the pattern, the fewer letters are read.
--
-- The first line of the input that is not blank is the pattern, without the blanks at its end. The rest is the text.
--
-- Try:
--   cd examples/sharing
--   printf '%030d1\n%03000d1\n' 0 0 | atonce run match.hs -s lazy --stats -
--   printf '%030d1\n%03000d1\n' 0 0 | atonce run match.hs -s partial --share learn:1,2,3,4,5 --stats -
--   echo 'the last symbol of its stack' | cat - pda.hs | atonce run match.hs -e kmp
--   echo 'the last symbol of its stack' | cat - pda.hs | atonce run match.hs -e boyerMoore
--   printf 'abab\nabaababab\n' | atonce rules match.hs -s partial --share learn:1,2,3,4,5
import Data.Array
import Data.Char (isSpace)
import Data.List (dropWhileEnd, isPrefixOf)

-- What is known of each place in the window. It is strict, so that equal knowledge is an equal graph, and not another
-- suspended computation.
data Window = End | Unread !Window | Read !Char !Window

blank :: String -> Window
blank = foldr (const Unread) End

note :: Int -> Char -> Window -> Window
note 0 c (Unread rest) = Read c rest
note j c (Unread rest) = Unread (note (j - 1) c rest)
note j c (Read known rest) = Read known (note (j - 1) c rest)

shift :: Window -> Window
shift (Unread rest) = widen rest
shift (Read _ rest) = widen rest

widen :: Window -> Window
widen End = Unread End
widen (Unread rest) = Unread (widen rest)
widen (Read c rest) = Read c (widen rest)

fits :: String -> Window -> Bool
fits (_ : ps) (Unread rest) = fits ps rest
fits (p : ps) (Read c rest) = p == c && fits ps rest
fits _ _ = True

unread :: Int -> Window -> [Int]
unread _ End = []
unread j (Unread rest) = j : unread (j + 1) rest
unread j (Read _ rest) = unread (j + 1) rest

-- Chooses which of the unread places to read next.
type Order = [Int] -> Int
type Text = Array Int Char

-- Where the pattern is, if anywhere, and how many letters were read.
type Result = (Maybe Int, Int)

-- Place j of the window at k holds c. Only the last four arguments concern the text, so the first five are static.
learn :: Order -> String -> Window -> Int -> Char -> Text -> Int -> Int -> Int -> Result
learn order wanted window j c text end k count = slide order wanted (note j c window) 0 text end k count

-- Moves the window one place at a time until what it holds allows a match.
slide :: Order -> String -> Window -> Int -> Text -> Int -> Int -> Int -> Result
slide order wanted window moved text end k count
  | not (fits wanted window) = slide order wanted (shift window) (moved + 1) text end k count
  | otherwise = case unread 0 window of
      [] -> (Just (k + moved), count)
      places -> (fetch order wanted window $! order places) text end (k + moved) count

fetch :: Order -> String -> Window -> Int -> Text -> Int -> Int -> Int -> Result
fetch order wanted window j text end k count
  | k > end = (Nothing, count)
  | otherwise = let c = text ! (k + j) in c `seq` count `seq` learn order wanted window j c text end k (count + 1)

-- The text is searched in blocks that overlap by the pattern, so that a long one takes little memory.
search :: Order -> String -> String
search order input = from 0 0 (unmarked rest)
  where
    (wanted, rest) = split (unmarked input)
    width = length wanted
    stride = 16384 + 16 * width

    from k count letters = case skip stride 0 letters of
      (passed, later) ->
        let size = passed + length (take width later)
         in case slide order wanted (blank wanted) 0 (listArray (k, k + size - 1) letters) (k + size - width) k count of
              (Nothing, count') | size == stride + width -> from (k + stride) count' later
              (place, count') -> report place count' $! k + passed + length later

    report place count size = maybe "not found" (\k -> "found at " ++ show k) place
      ++ ", after reading " ++ show count ++ " of " ++ show size ++ " letters\n"

-- Without the byte-order mark that some editors put at the start of a file.
unmarked :: String -> String
unmarked ('\xFEFF' : text) = text
unmarked text = text

-- The pattern and the text. A blank line is the empty pattern if only one line follows. If the
-- pattern's line ends in CRLF, each of those counts as one letter.
split :: String -> (String, String)
split "" = error "give the pattern on the first line, and then the text"
split input
  | all isSpace line, not (null text), found@(_, more) <- split text, not (all isSpace more) = found
  | otherwise = (dropWhileEnd isSpace line, text)
  where
    (line, rest) = break (`elem` "\r\n") input
    text = if "\r\n" `isPrefixOf` rest then filter (/= '\r') (drop 2 rest) else drop 1 rest

-- Drops up to `most` letters, eight at a time while it can, and counts them.
skip :: Int -> Int -> String -> (Int, String)
skip most n (_ : _ : _ : _ : _ : _ : _ : _ : more) | n + 8 <= most = skip most (n + 8) more
skip most n (_ : more) | n < most = skip most (n + 1) more
skip _ n more = (n, more)

kmp, boyerMoore :: IO ()
kmp = interact (search head)
boyerMoore = interact (search last)

main :: IO ()
main = kmp
