-- Matchers in several styles, and functions on the library's containers.
import Data.Array
import Data.List
import qualified Data.Map as Map
import qualified Data.Sequence as Seq
import qualified Data.Set as Set

step :: String -> Int -> Char -> Int
step wanted k c = maximum [j | j <- [0 .. length wanted], take j wanted `isSuffixOf` (take k wanted ++ [c])]

loop :: String -> Int -> String -> Bool
loop wanted k _ | k == length wanted = True
loop _ _ [] = False
loop wanted k (c : rest) = (loop wanted $! step wanted k c) rest

evenly, oddly :: String -> Bool
evenly [] = True
evenly (c : rest) = if c == 'a' then oddly rest else evenly rest
oddly [] = False
oddly (c : rest) = if c == 'a' then evenly rest else oddly rest

run :: String -> Int -> Bool
run _ 2 = True
run [] _ = False
run (c : rest) k = if c == '"' then run rest (k + 1) else run rest 0

subsets :: Char -> Set.Set Int -> Set.Set Int
subsets c places = Set.fromList (0 : [q + 1 | q <- Set.toList places, q < 2, "ab" !! q == c])

carry :: Int -> Int -> (Int, Int)
carry held digits = let (next, digit) = (held + digits) `divMod` 2 in next `seq` digit `seq` (next, digit)

choose :: Int -> Int -> Int
choose n k = if k == 0 || k == n then 1 else choose (n - 1) (k - 1) + choose (n - 1) k

data Point = Point {across :: !Int, label :: String} deriving Show
data Setting = Setting !(Array Int Int) !Int

move :: Point -> Int -> Point
move point by = point {across = across point + by}

put :: Map.Map String Int -> Int -> Map.Map String Int
put table value = Map.insert "b" value table

push :: Seq.Seq Int -> Int -> Seq.Seq Int
push items item = items Seq.|> item

at :: Int -> Array Int Char -> Char
at i letters = letters ! (i + 1)

walk :: Setting -> Int
walk (Setting table i) = if i == 0 then 0 else table ! i + walk (Setting table (i - 1))

nest :: Show a => Int -> a -> Int
nest n x = if n == 0 then length (show x) else nest (n - 1) (x, x)
