-- Functions on lists, each as lazy as GHC's.
module Data.List
  ( (++), head, last, tail, init, uncons, singleton, null, length, map, reverse
  , intersperse, intercalate, transpose, subsequences, permutations
  , foldl, foldl', foldl1, foldl1', foldr, foldr1, concat, concatMap, and, or, any, all, sum, product, maximum, minimum
  , scanl, scanl', scanl1, scanr, scanr1, mapAccumL, mapAccumR, iterate, iterate', repeat, replicate, cycle, unfoldr
  , take, drop, splitAt, takeWhile, dropWhile, dropWhileEnd, span, break, stripPrefix, group, inits, tails
  , isPrefixOf, isSuffixOf, isInfixOf, isSubsequenceOf, elem, notElem, lookup, find, filter, partition
  , (!!), elemIndex, elemIndices, findIndex, findIndices
  , zip, zip3, zip4, zip5, zip6, zip7, zipWith, zipWith3, zipWith4, zipWith5, zipWith6, zipWith7
  , unzip, unzip3, unzip4, unzip5, unzip6, unzip7, lines, words, unlines, unwords
  , nub, delete, (\\), union, intersect, sort, sortOn, insert
  , nubBy, deleteBy, deleteFirstsBy, unionBy, intersectBy, groupBy, sortBy, insertBy, maximumBy, minimumBy
  , genericLength, genericTake, genericDrop, genericSplitAt, genericIndex, genericReplicate
  ) where

import Base
import Data.Foldable (find, maximumBy, minimumBy)
import Data.Traversable (mapAccumL, mapAccumR)

infix 5 \\

singleton :: a -> [a]
singleton x = [x]

uncons :: [a] -> Maybe (a, [a])
uncons [] = Nothing
uncons (x : xs) = Just (x, xs)

intersperse :: a -> [a] -> [a]
intersperse _ [] = []
intersperse separator (x : xs) = x : concatMap (\y -> [separator, y]) xs

intercalate :: [a] -> [[a]] -> [a]
intercalate _ [] = []
intercalate separator (first : others) = first ++ after others
  where
    after [] = []
    after (xs : rest) = separator ++ xs ++ after rest

transpose :: [[a]] -> [[a]]
transpose [] = []
transpose ([] : rows) = transpose rows
transpose ((x : xs) : rows) = (x : [y | y : _ <- rows]) : transpose (xs : [ys | _ : ys <- rows])

subsequences :: [a] -> [[a]]
subsequences list = [] : nonEmpty list
  where
    nonEmpty [] = []
    nonEmpty (x : xs) = [x] : concatMap (\ys -> [ys, x : ys]) (nonEmpty xs)

-- In GHC's order: for each element in turn, the permutations in which it is the last to have moved.
permutations :: [a] -> [[a]]
permutations list = list : moving list []
  where
    moving [] _ = []
    moving (x : after) before = foldr (places id) (moving after (x : before)) (permutations before)
      where
        places _ [] rest = rest
        places front ys@(y : more) rest = front (x : ys ++ after) : places (front . (y :)) more rest

-- Building

foldl1' :: (a -> a -> a) -> [a] -> a
foldl1' f (x : xs) = foldl' f x xs
foldl1' _ [] = _empty "foldl1'"

scanl' :: (b -> a -> b) -> b -> [a] -> [b]
scanl' f z list = z `seq` (z : case list of { [] -> []; x : xs -> scanl' f (f z x) xs })

iterate' :: (a -> a) -> a -> [a]
iterate' f x = let next = f x in next `seq` (x : iterate' f next)

unfoldr :: (b -> Maybe (a, b)) -> b -> [a]
unfoldr f seed = case f seed of
  Nothing -> []
  Just (x, next) -> x : unfoldr f next

-- Parts

dropWhileEnd :: (a -> Bool) -> [a] -> [a]
dropWhileEnd p list = foldr (\x rest -> if p x && null rest then [] else x : rest) [] list

stripPrefix :: Eq a => [a] -> [a] -> Maybe [a]
stripPrefix [] ys = Just ys
stripPrefix (x : xs) (y : ys) | x == y = stripPrefix xs ys
stripPrefix _ _ = Nothing

group :: Eq a => [a] -> [[a]]
group list = groupBy (==) list

groupBy :: (a -> a -> Bool) -> [a] -> [[a]]
groupBy _ [] = []
groupBy same (x : xs) = let (run, rest) = span (same x) xs in (x : run) : groupBy same rest

inits :: [a] -> [[a]]
inits list = [] : zipWith (\_ n -> take n list) list [1 :: Int ..]

tails :: [a] -> [[a]]
tails list = list : case list of { [] -> []; _ : xs -> tails xs }

partition :: (a -> Bool) -> [a] -> ([a], [a])
partition _ [] = ([], [])
partition p (x : xs) = let (yes, no) = partition p xs in if p x then (x : yes, no) else (yes, x : no)

-- Searching

isPrefixOf :: Eq a => [a] -> [a] -> Bool
isPrefixOf [] _ = True
isPrefixOf (x : xs) (y : ys) = x == y && isPrefixOf xs ys
isPrefixOf _ _ = False

isSuffixOf :: Eq a => [a] -> [a] -> Bool
isSuffixOf suffix list = case beyond suffix list of
  Nothing -> False
  Just surplus -> Just suffix == beyond surplus list
  where
    beyond :: [b] -> [b] -> Maybe [b]
    beyond [] ys = Just ys
    beyond (_ : xs) (_ : ys) = beyond xs ys
    beyond _ _ = Nothing

isInfixOf :: Eq a => [a] -> [a] -> Bool
isInfixOf part list = any (isPrefixOf part) (tails list)

isSubsequenceOf :: Eq a => [a] -> [a] -> Bool
isSubsequenceOf [] _ = True
isSubsequenceOf part@(x : xs) (y : ys) = isSubsequenceOf (if x == y then xs else part) ys
isSubsequenceOf _ _ = False

elemIndex :: Eq a => a -> [a] -> Maybe Int
elemIndex x list = findIndex (x ==) list

elemIndices :: Eq a => a -> [a] -> [Int]
elemIndices x list = findIndices (x ==) list

findIndex :: (a -> Bool) -> [a] -> Maybe Int
findIndex p list = foldr (\n _ -> Just n) Nothing (findIndices p list)

findIndices :: (a -> Bool) -> [a] -> [Int]
findIndices p list = from (0 :: Int) list
  where
    from _ [] = []
    from n (x : xs) = n `seq` if p x then n : from (n + 1) xs else from (n + 1) xs

-- Lists as sets

nub :: Eq a => [a] -> [a]
nub list = nubBy (==) list

delete :: Eq a => a -> [a] -> [a]
delete x list = deleteBy (==) x list

(\\) :: Eq a => [a] -> [a] -> [a]
(\\) xs ys = deleteFirstsBy (==) xs ys

union :: Eq a => [a] -> [a] -> [a]
union xs ys = unionBy (==) xs ys

intersect :: Eq a => [a] -> [a] -> [a]
intersect xs ys = intersectBy (==) xs ys

nubBy :: (a -> a -> Bool) -> [a] -> [a]
nubBy same list = unseen [] list
  where
    unseen _ [] = []
    unseen seen (x : xs) = if isAmong seen x then unseen seen xs else x : unseen (x : seen) xs
    isAmong [] _ = False
    isAmong (y : ys) x = same y x || isAmong ys x

deleteBy :: (a -> a -> Bool) -> a -> [a] -> [a]
deleteBy _ _ [] = []
deleteBy same x (y : ys) = if same x y then ys else y : deleteBy same x ys

deleteFirstsBy :: (a -> a -> Bool) -> [a] -> [a] -> [a]
deleteFirstsBy same xs ys = foldl (flip (deleteBy same)) xs ys

unionBy :: (a -> a -> Bool) -> [a] -> [a] -> [a]
unionBy same xs ys = xs ++ deleteFirstsBy same (nubBy same ys) xs

intersectBy :: (a -> a -> Bool) -> [a] -> [a] -> [a]
intersectBy same xs ys = if null xs || null ys then [] else filter (\x -> any (same x) ys) xs

-- Ordered lists

insert :: Ord a => a -> [a] -> [a]
insert x list = insertBy compare x list

insertBy :: (a -> a -> Ordering) -> a -> [a] -> [a]
insertBy order x (y : ys) | GT <- order x y = y : insertBy order x ys
insertBy _ x list = x : list

sort :: Ord a => [a] -> [a]
sort list = sortBy compare list

sortOn :: Ord b => (a -> b) -> [a] -> [a]
sortOn f list = map snd (sortBy (\(a, _) (b, _) -> compare a b) [key `seq` (key, x) | x <- list, let key = f x])

-- A stable merge sort of the list's rising and falling runs. The first k elements cost n + k log n comparisons.
sortBy :: (a -> a -> Ordering) -> [a] -> [a]
sortBy order list = mergeAll (runs list)
  where
    runs (x : y : rest) = case order x y of
      GT -> falling y [x] rest
      _ -> rising y [x] rest
    runs short = [short]

    falling x done (y : rest) | GT <- order x y = falling y (x : done) rest
    falling x done rest = (x : done) : runs rest

    rising x done (y : rest) | order x y /= GT = rising y (x : done) rest
    rising x done rest = let run = reverse (x : done) in run `seq` (run : runs rest)

    mergeAll [xs] = xs
    mergeAll lists = mergeAll (mergePairs lists)

    mergePairs (xs : ys : rest) = let both = merge xs ys in both `seq` (both : mergePairs rest)
    mergePairs short = short

    merge [] ys = ys
    merge xs [] = xs
    merge xs@(x : xs') ys@(y : ys') = case order x y of
      GT -> y : merge xs ys'
      _ -> x : merge xs' ys

-- Wider zips

zip4 :: [a] -> [b] -> [c] -> [d] -> [(a, b, c, d)]
zip4 a b c d = zipWith4 (,,,) a b c d

zip5 :: [a] -> [b] -> [c] -> [d] -> [e] -> [(a, b, c, d, e)]
zip5 a b c d e = zipWith5 (,,,,) a b c d e

zip6 :: [a] -> [b] -> [c] -> [d] -> [e] -> [f] -> [(a, b, c, d, e, f)]
zip6 a b c d e f = zipWith6 (,,,,,) a b c d e f

zip7 :: [a] -> [b] -> [c] -> [d] -> [e] -> [f] -> [g] -> [(a, b, c, d, e, f, g)]
zip7 a b c d e f g = zipWith7 (,,,,,,) a b c d e f g

zipWith4 :: (a -> b -> c -> d -> z) -> [a] -> [b] -> [c] -> [d] -> [z]
zipWith4 h a b c d = zipWith id (zipWith3 h a b c) d

zipWith5 :: (a -> b -> c -> d -> e -> z) -> [a] -> [b] -> [c] -> [d] -> [e] -> [z]
zipWith5 h a b c d e = zipWith id (zipWith4 h a b c d) e

zipWith6 :: (a -> b -> c -> d -> e -> f -> z) -> [a] -> [b] -> [c] -> [d] -> [e] -> [f] -> [z]
zipWith6 h a b c d e f = zipWith id (zipWith5 h a b c d e) f

zipWith7 :: (a -> b -> c -> d -> e -> f -> g -> z) -> [a] -> [b] -> [c] -> [d] -> [e] -> [f] -> [g] -> [z]
zipWith7 h a b c d e f g = zipWith id (zipWith6 h a b c d e f) g

unzip4 :: [(a, b, c, d)] -> ([a], [b], [c], [d])
unzip4 list = case unzip3 (map (\(a, b, c, d) -> (a, b, (c, d))) list) of
  (a, b, rest) -> (a, b, map fst rest, map snd rest)

unzip5 :: [(a, b, c, d, e)] -> ([a], [b], [c], [d], [e])
unzip5 list = case unzip4 (map (\(a, b, c, d, e) -> (a, b, c, (d, e))) list) of
  (a, b, c, rest) -> (a, b, c, map fst rest, map snd rest)

unzip6 :: [(a, b, c, d, e, f)] -> ([a], [b], [c], [d], [e], [f])
unzip6 list = case unzip5 (map (\(a, b, c, d, e, f) -> (a, b, c, d, (e, f))) list) of
  (a, b, c, d, rest) -> (a, b, c, d, map fst rest, map snd rest)

unzip7 :: [(a, b, c, d, e, f, g)] -> ([a], [b], [c], [d], [e], [f], [g])
unzip7 list = case unzip6 (map (\(a, b, c, d, e, f, g) -> (a, b, c, d, e, (f, g))) list) of
  (a, b, c, d, e, rest) -> (a, b, c, d, e, map fst rest, map snd rest)

-- Counting in any type

genericLength :: Num n => [a] -> n
genericLength [] = 0
genericLength (_ : xs) = 1 + genericLength xs

genericTake, genericDrop :: Integral n => n -> [a] -> [a]
genericTake n list
  | n > 0, x : xs <- list = x : genericTake (n - 1) xs
  | otherwise = []
genericDrop n list
  | n > 0, _ : xs <- list = genericDrop (n - 1) xs
  | otherwise = list

genericSplitAt :: Integral n => n -> [a] -> ([a], [a])
genericSplitAt n list
  | n > 0, x : xs <- list = let (front, back) = genericSplitAt (n - 1) xs in (x : front, back)
  | otherwise = ([], list)

genericIndex :: Integral n => [a] -> n -> a
genericIndex [] _ = errorWithoutStackTrace "List.genericIndex: index too large."
genericIndex (x : xs) n
  | n == 0 = x
  | n > 0 = genericIndex xs (n - 1)
  | otherwise = errorWithoutStackTrace "List.genericIndex: negative argument."

genericReplicate :: Integral n => n -> a -> [a]
genericReplicate n x = if n <= 0 then [] else x : genericReplicate (n - 1) x
