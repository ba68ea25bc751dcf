-- The Prelude's other functions on lists and strings, each as lazy as GHC's.

infixl 9 !!
infixr 5 ++

_empty name = error ("Prelude." ++ name ++ ": empty list")

head (x : _) = x
head [] = _empty "head"

tail (_ : xs) = xs
tail [] = _empty "tail"

last [x] = x
last (_ : xs) = last xs
last [] = _empty "last"

init [_] = []
init (x : xs) = x : init xs
init [] = _empty "init"

(!!) list index = if index < 0 then error "Prelude.!!: negative index" else from list index
  where
    from (x : xs) n = if n == 0 then x else from xs (n - 1)
    from [] n = n `seq` error "Prelude.!!: index too large"

(++) [] ys = ys
(++) (x : xs) ys = x : (xs ++ ys)

map _ [] = []
map f (x : xs) = f x : map f xs

filter _ [] = []
filter p (x : xs) = if p x then x : filter p xs else filter p xs

reverse list = onto [] list
  where
    onto done [] = done
    onto done (x : xs) = onto (x : done) xs

lookup _ [] = Nothing
lookup key ((k, value) : rest) = if key == k then Just value else lookup key rest

-- Building

iterate f x = x : iterate f (f x)
repeat x = let xs = x : xs in xs
replicate n x = if n <= 0 then [] else x : replicate (n - 1) x

cycle [] = _empty "cycle"
cycle xs = let ys = xs ++ ys in ys

scanl f z list = z : case list of
  [] -> []
  x : xs -> scanl f (f z x) xs

scanl1 _ [] = []
scanl1 f (x : xs) = scanl f x xs

scanr _ z [] = [z]
scanr f z (x : xs) = let rest = scanr f z xs in f x (head rest) : rest

scanr1 _ [] = []
scanr1 _ [x] = [x]
scanr1 f (x : xs) = let rest = scanr1 f xs in f x (head rest) : rest

-- Parts

take n list
  | n > 0, x : xs <- list = x : take (n - 1) xs
  | otherwise = []

drop n list
  | n > 0, _ : xs <- list = drop (n - 1) xs
  | otherwise = list

-- Walking a part twice costs less than a lazy pair for each element, but the second walk holds the part while it
-- waits. So there is a lazy pair for each stretch of a long part, here and in `lines` and `words`.
splitAt n list
  | n > 1024, _ : _ <- list = let (front, back) = splitAt (n - 1024) (drop 1024 list) in (take 1024 list ++ front, back)
  | n > 0 = list `seq` (take n list, drop n list)
  | otherwise = ([], list)

takeWhile p (x : xs) | p x = x : takeWhile p xs
takeWhile _ _ = []

dropWhile p (x : xs) | p x = dropWhile p xs
dropWhile _ list = list

span p (x : xs) | p x = let (front, back) = span p xs in (x : front, back)
span _ list = ([], list)

break p (x : xs) | not (p x) = let (front, back) = break p xs in (x : front, back)
break _ list = ([], list)

-- Zips

zip (x : xs) (y : ys) = (x, y) : zip xs ys
zip _ _ = []

zipWith f (x : xs) (y : ys) = f x y : zipWith f xs ys
zipWith _ _ _ = []

zip3 xs ys zs = zipWith3 (,,) xs ys zs

zipWith3 f (x : xs) (y : ys) (z : zs) = f x y z : zipWith3 f xs ys zs
zipWith3 _ _ _ _ = []

unzip list = foldr (\(x, y) ~(xs, ys) -> (x : xs, y : ys)) ([], []) list
unzip3 list = foldr (\(x, y, z) ~(xs, ys, zs) -> (x : xs, y : ys, z : zs)) ([], [], []) list

-- Lines and words

-- `after` gives what is left of this line past the stretch, and then the other lines.
lines [] = []
lines text = stretch text
  where
    stretch text = let { later = after 256 text; _ : others = later } in line 256 text later : others
    line 0 _ (more : _) = more
    line n (c : cs) later | c /= '\n' = c : line (n - 1) cs later
    line _ _ _ = []
    after 0 text = stretch text
    after _ [] = [[]]
    after n (c : cs) = if c == '\n' then [] : lines cs else after (n - 1) cs

words [] = []
words text@(first : rest) = if isSpace first then words rest else stretch text
  where
    stretch text = let { later = after 256 text; _ : others = later } in word 256 text later : others
    word 0 _ (more : _) = more
    word n (c : cs) later | not (isSpace c) = c : word (n - 1) cs later
    word _ _ _ = []
    after 0 text = stretch text
    after _ [] = [[]]
    after n (c : cs) = if isSpace c then [] : words cs else after (n - 1) cs

unlines [] = []
unlines (line : rest) = line ++ '\n' : unlines rest

unwords list = intercalate " " list
