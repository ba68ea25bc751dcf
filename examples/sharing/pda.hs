-- A naive simulator of two-way deterministic pushdown automata. It makes every move, and there may be exponentially
-- many. But what an automaton does until it pops a symbol does not depend on the symbols beneath. Derived rules keep
-- that, so any automaton runs in time linear in its tape, as by Cook's construction.
--
-- Try:
--   cd examples/sharing
--   echo 'abbabab#aba' | cat automata/substring.txt - | atonce run pda.hs
--   echo 'racecars' | cat automata/palindrome.txt - | atonce run pda.hs
--   printf '%014d\n' 0 | cat automata/doubling.txt - | atonce run pda.hs -s lazy --stats -
--   printf '%014d\n' 0 | cat automata/doubling.txt - | atonce run pda.hs -s partial --share sim:1,2,3,4 --stats -
--   printf '%01000d\n' 0 | cat automata/doubling.txt - | atonce run pda.hs -s ultimate
--
-- The last line of the input that is not blank or a comment is the tape, which is put between '<' and '>'. If that line
-- is a row and a blank line follows, the tape is empty. The lines before the tape are the table:
--
--   STATE LETTER TOP  NEXT HEAD STACK
--
--   LETTER  a character under the head, or `any`
--   TOP     a character on top of the stack, `any`, or `letter` for the one under the head
--   HEAD    `left`, `right` or `stay`
--   STACK   `keep`, `pop`, `push X` or `swap X`, where X is a character or `letter`
--
-- The automaton starts in the first row's state, on the first letter, with '$' on its stack. It follows the first row
-- that applies, and halts when none does. Lines that start with "--" are comments.
import Data.Array
import Data.Char (isSpace)
import Data.List (elemIndex, isPrefixOf, nub)
import Data.Maybe (fromJust)

data Symbol = Any | Letter | Only !Char
data Change = Keep | Pop | Push !Symbol | Swap !Symbol
data Row = Row !Symbol !Symbol !Int !Int !Change

-- The rows of each state, and the tape.
data Machine = Machine !(Array Int [Row]) !(Array Int Char)

-- From a state, a head position, the top symbol and the rest of the stack, to the state and position where it halts.
sim :: Machine -> Int -> Int -> Char -> [Char] -> (Int, Int)
sim machine@(Machine table tape) state at top rest = letter `seq` case applicable (table ! state) letter top of
  [] -> (state, at)
  Row _ _ next move change : _ -> case change of
    Keep -> sim machine next (at + move) top rest
    Swap new -> (sim machine next (at + move) $! written new letter) rest
    Push new -> (sim machine next (at + move) $! written new letter) (top : rest)
    Pop -> uncover machine next (at + move) rest
  where letter = tape ! at

uncover :: Machine -> Int -> Int -> [Char] -> (Int, Int)
uncover machine state at (top : rest) = sim machine state at top rest
uncover _ _ _ [] = error "the automaton pops the last symbol of its stack"

applicable :: [Row] -> Char -> Char -> [Row]
applicable rows letter top = dropWhile (\(Row l t _ _ _) -> not (l `is` letter && t `is` top)) rows
  where
    Any `is` _ = True
    symbol `is` c = written symbol letter == c

written :: Symbol -> Char -> Char
written (Only c) _ = c
written _ letter = letter

-- A line of the input, with its number.
type Line = (Int, String)

readRow :: (String -> Int) -> (Int, [String]) -> (Int, Row)
readRow number (line, fields) = case fields of
  state : letter : top : next : move : change ->
    (number state, Row (symbol letter) (symbol top) (number next) (direction move) (stack change))
  _ -> bad "six or seven columns"
  where
    symbol "any" = Any
    symbol "letter" = Letter
    symbol [c] = Only c
    symbol _ = bad "one character, any or letter"

    direction move = maybe (bad "left, stay or right") (subtract 1) (elemIndex move ["left", "stay", "right"])

    stack ["keep"] = Keep
    stack ["pop"] = Pop
    stack ["push", new] = Push (symbol new)
    stack ["swap", new] = Swap (symbol new)
    stack _ = bad "keep, pop, push X or swap X"

    bad :: String -> a
    bad wanted = errorWithoutStackTrace ("line " ++ show line ++ " of the table: expected " ++ wanted ++ " in the row: " ++ unwords fields)

run :: [Line] -> String -> String
run rows text
  | null rows = error "give the table, and then the tape on a line of its own"
  | any (`elem` "<>$") text = error "the tape may not hold <, > or $"
  | otherwise = foldr (seq . snd) () parsed `seq` names !! state ++ " at " ++ show at ++ "\n"
  where
    names = nub ([name | (_, name : _) <- split] ++ [name | (_, _ : _ : _ : name : _) <- split])
    split = [(line, words row) | (line, row) <- rows]
    parsed = map (readRow (\name -> fromJust (elemIndex name names))) split
    table = accumArray (flip (:)) [] (0, length names - 1) (reverse parsed)
    (state, at) = sim (Machine table (listArray (0, length text + 1) ('<' : text ++ ">"))) 0 1 '$' []

-- Editors may end lines with CR alone, and start a file with a byte-order mark: also the second of two that `cat` joins.
linesOf :: String -> [String]
linesOf input = map (dropWhile (== '\xFEFF')) $ case lines input of
  [only] -> lines [if c == '\r' then '\n' else c | c <- only]
  several -> several

isRow :: String -> Bool
isRow text = case words text of
  _ : _ : _ : _ : move : change : _ ->
    move `elem` ["left", "stay", "right"] && change `elem` ["keep", "pop", "push", "swap"]
  _ -> False

start :: [Line] -> String
start numbered = case reverse [line | line@(_, text) <- numbered, says (dropWhile isSpace text)] of
  [] -> run [] ""
  (at, tape) : table
    | not (isRow tape) -> run (reverse table) (reverse (dropWhile isSpace (reverse tape)))
    | at < length numbered -> run (reverse ((at, tape) : table)) ""
    | otherwise -> error ("line " ++ show at ++ " is a row of the table; give the tape on a line of its own after it")
  where says text = not (null text || "--" `isPrefixOf` text)

main :: IO ()
main = interact (start . zip [1 ..] . linesOf)
