-- The Prelude's other functions on lists and strings, each as lazy as GHC's.

infixl 9 !!
infixr 5 ++

_empty :: String -> a
_empty name = errorWithoutStackTrace ("Prelude." ++ name ++ ": empty list")

head :: [a] -> a
head (x : _) = x
head [] = _empty "head"

tail :: [a] -> [a]
tail (_ : xs) = xs
tail [] = _empty "tail"

last :: [a] -> a
last [x] = x
last (_ : xs) = last xs
last [] = _empty "last"

init :: [a] -> [a]
init [_] = []
init (x : xs) = x : init xs
init [] = _empty "init"

(!!) :: [a] -> Int -> a
(!!) list index = if index < 0 then errorWithoutStackTrace "Prelude.!!: negative index" else from list index
  where
    from :: [b] -> Int -> b
    from (x : xs) n = if n == 0 then x else from xs (n - 1)
    from [] n = n `seq` errorWithoutStackTrace "Prelude.!!: index too large"

(++) :: [a] -> [a] -> [a]
(++) [] ys = ys
(++) (x : xs) ys = x : (xs ++ ys)

map :: (a -> b) -> [a] -> [b]
map _ [] = []
map f (x : xs) = f x : map f xs

filter :: (a -> Bool) -> [a] -> [a]
filter _ [] = []
filter p (x : xs) = if p x then x : filter p xs else filter p xs

reverse :: [a] -> [a]
reverse list = onto [] list
  where
    onto done [] = done
    onto done (x : xs) = onto (x : done) xs

lookup :: Eq a => a -> [(a, b)] -> Maybe b
lookup _ [] = Nothing
lookup key ((k, value) : rest) = if key == k then Just value else lookup key rest

-- Building

iterate :: (a -> a) -> a -> [a]
iterate f x = x : iterate f (f x)

repeat :: a -> [a]
repeat x = let xs = x : xs in xs

replicate :: Int -> a -> [a]
replicate n x = if n <= 0 then [] else x : replicate (n - 1) x

cycle :: [a] -> [a]
cycle [] = _empty "cycle"
cycle xs = let ys = xs ++ ys in ys

scanl :: (b -> a -> b) -> b -> [a] -> [b]
scanl f z list = z : case list of
  [] -> []
  x : xs -> scanl f (f z x) xs

scanl1 :: (a -> a -> a) -> [a] -> [a]
scanl1 _ [] = []
scanl1 f (x : xs) = scanl f x xs

scanr :: (a -> b -> b) -> b -> [a] -> [b]
scanr _ z [] = [z]
scanr f z (x : xs) = let rest = scanr f z xs in f x (head rest) : rest

scanr1 :: (a -> a -> a) -> [a] -> [a]
scanr1 _ [] = []
scanr1 _ [x] = [x]
scanr1 f (x : xs) = let rest = scanr1 f xs in f x (head rest) : rest

-- Parts

take :: Int -> [a] -> [a]
take n list
  | n > 0, x : xs <- list = x : take (n - 1) xs
  | otherwise = []

drop :: Int -> [a] -> [a]
drop n list
  | n > 0, _ : xs <- list = drop (n - 1) xs
  | otherwise = list

-- Walking a part twice costs less than a lazy pair for each element, but the second walk holds the part while it
-- waits. So there is a lazy pair for each stretch of a long part, here and in `lines` and `words`.
splitAt :: Int -> [a] -> ([a], [a])
splitAt n list
  | n > 1024, _ : _ <- list = let (front, back) = splitAt (n - 1024) (drop 1024 list) in (take 1024 list ++ front, back)
  | n > 0 = list `seq` (take n list, drop n list)
  | otherwise = ([], list)

takeWhile :: (a -> Bool) -> [a] -> [a]
takeWhile p (x : xs) | p x = x : takeWhile p xs
takeWhile _ _ = []

dropWhile :: (a -> Bool) -> [a] -> [a]
dropWhile p (x : xs) | p x = dropWhile p xs
dropWhile _ list = list

span :: (a -> Bool) -> [a] -> ([a], [a])
span p (x : xs) | p x = let (front, back) = span p xs in (x : front, back)
span _ list = ([], list)

break :: (a -> Bool) -> [a] -> ([a], [a])
break p (x : xs) | not (p x) = let (front, back) = break p xs in (x : front, back)
break _ list = ([], list)

-- Zips

zip :: [a] -> [b] -> [(a, b)]
zip (x : xs) (y : ys) = (x, y) : zip xs ys
zip _ _ = []

zipWith :: (a -> b -> c) -> [a] -> [b] -> [c]
zipWith f (x : xs) (y : ys) = f x y : zipWith f xs ys
zipWith _ _ _ = []

zip3 :: [a] -> [b] -> [c] -> [(a, b, c)]
zip3 xs ys zs = zipWith3 (,,) xs ys zs

zipWith3 :: (a -> b -> c -> d) -> [a] -> [b] -> [c] -> [d]
zipWith3 f (x : xs) (y : ys) (z : zs) = f x y z : zipWith3 f xs ys zs
zipWith3 _ _ _ _ = []

unzip :: [(a, b)] -> ([a], [b])
unzip list = foldr (\(x, y) ~(xs, ys) -> (x : xs, y : ys)) ([], []) list

unzip3 :: [(a, b, c)] -> ([a], [b], [c])
unzip3 list = foldr (\(x, y, z) ~(xs, ys, zs) -> (x : xs, y : ys, z : zs)) ([], [], []) list

-- Lines and words

-- `after` gives what is left of this line past the stretch, and then the other lines.
lines :: String -> [String]
lines [] = []
lines text = stretch text
  where
    stretch text = let { later = after 256 text; _ : others = later } in line 256 text later : others
    line :: Int -> String -> [String] -> String
    line 0 _ (more : _) = more
    line n (c : cs) later | c /= '\n' = c : line (n - 1) cs later
    line _ _ _ = []
    after :: Int -> String -> [String]
    after 0 text = stretch text
    after _ [] = [[]]
    after n (c : cs) = if c == '\n' then [] : lines cs else after (n - 1) cs

words :: String -> [String]
words [] = []
words text@(first : rest) = if isSpace first then words rest else stretch text
  where
    stretch text = let { later = after 256 text; _ : others = later } in word 256 text later : others
    word :: Int -> String -> [String] -> String
    word 0 _ (more : _) = more
    word n (c : cs) later | not (isSpace c) = c : word (n - 1) cs later
    word _ _ _ = []
    after :: Int -> String -> [String]
    after 0 text = stretch text
    after _ [] = [[]]
    after n (c : cs) = if isSpace c then [] : words cs else after (n - 1) cs

unlines :: [String] -> String
unlines [] = []
unlines (line : rest) = line ++ '\n' : unlines rest

unwords :: [String] -> String
unwords [] = []
unwords (first : others) = first ++ after others
  where
    after [] = []
    after (word : rest) = ' ' : word ++ after rest
