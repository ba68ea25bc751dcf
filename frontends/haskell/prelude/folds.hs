-- The functions that reduce a list. As in GHC they also take an array or a Maybe, by their last equation.

infix 4 `elem`, `notElem`

_list xs@[] = xs
_list xs@(_ : _) = xs
_list other = _items other

_items Nothing = []
_items (Just x) = [x]
_items (Left _) = []
_items (Right x) = [x]
_items (_, x) = [x]
_items table@(Array' _ _ _ _) = elems table
_items _ = error "a function on lists is given something else"

foldr _ z [] = z
foldr f z (x : xs) = f x (foldr f z xs)
foldr f z other = foldr f z (_items other)

foldl _ z [] = z
foldl f z (x : xs) = foldl f (f z x) xs
foldl f z other = foldl f z (_items other)

foldl' f z list = z `seq` case list of
  [] -> z
  x : xs -> foldl' f (f z x) xs
  other -> foldl' f z (_items other)

_nonEmpty name list = case _list list of
  [] -> _empty name
  xs -> xs

foldl1 f list = case _nonEmpty "foldl1" list of x : xs -> foldl f x xs
foldl1' f list = case _nonEmpty "foldl1'" list of x : xs -> foldl' f x xs

foldr1 f list = from (_nonEmpty "foldr1" list)
  where
    from [x] = x
    from (x : xs) = f x (from xs)

null list = case _list list of
  [] -> True
  _ -> False

length list = count 0 list
  where
    count n [] = n
    count n (_ : xs) = n `seq` count (n + 1) xs
    count n other = count n (_items other)

sum list = add 0 list
  where
    add total rest = total `seq` case rest of
      [] -> total
      x : xs -> add (total + x) xs
      other -> add total (_items other)

product list = foldl' (*) 1 list

maximum list = case _nonEmpty "maximum" list of x : xs -> above x xs
  where
    above best [] = best
    above best (x : xs) = if best <= x then above x xs else above best xs

minimum list = case _nonEmpty "minimum" list of x : xs -> below x xs
  where
    below best [] = best
    below best (x : xs) = if best <= x then below best xs else below x xs

maximumBy order list = case _nonEmpty "maximumBy" list of x : xs -> above x xs
  where
    above best rest = best `seq` case rest of
      [] -> best
      x : xs -> case order best x of { GT -> above best xs; _ -> above x xs }

minimumBy order list = case _nonEmpty "minimumBy" list of x : xs -> below x xs
  where
    below best rest = best `seq` case rest of
      [] -> best
      x : xs -> case order best x of { GT -> below x xs; _ -> below best xs }

and [] = True
and (x : xs) = x && and xs
and other = and (_items other)

or [] = False
or (x : xs) = x || or xs
or other = or (_items other)

all _ [] = True
all p (x : xs) = p x && all p xs
all p other = all p (_items other)

any _ [] = False
any p (x : xs) = p x || any p xs
any p other = any p (_items other)

elem _ [] = False
elem y (x : xs) = y == x || elem y xs
elem y other = elem y (_items other)

notElem y xs = not (elem y xs)

find _ [] = Nothing
find p (x : xs) = if p x then Just x else find p xs
find p other = find p (_items other)

concat [] = []
concat (xs : rest) = xs ++ concat rest
concat other = concat (_items other)

concatMap _ [] = []
concatMap f (x : xs) = f x ++ concatMap f xs
concatMap f other = concatMap f (_items other)
