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

splitAt n list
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

-- Walking a line or a word twice costs less than the lazy pairs of `break`.
lines [] = []
lines text = line text : after text
  where
    line (c : cs) | c /= '\n' = c : line cs
    line _ = []
    after [] = []
    after (c : cs) = if c == '\n' then lines cs else after cs

words [] = []
words (first : text) = if isSpace first then words text else (first : word text) : after text
  where
    word (c : cs) | not (isSpace c) = c : word cs
    word _ = []
    after [] = []
    after (c : cs) = if isSpace c then words cs else after cs

unlines [] = []
unlines (line : rest) = line ++ '\n' : unlines rest

unwords list = intercalate " " list
