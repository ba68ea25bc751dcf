-- What Data.List adds to the Prelude.

infix 5 \\

singleton x = [x]

uncons [] = Nothing
uncons (x : xs) = Just (x, xs)

intersperse _ [] = []
intersperse separator (x : xs) = x : concatMap (\y -> [separator, y]) xs

intercalate _ [] = []
intercalate separator (first : others) = first ++ after others
  where
    after [] = []
    after (xs : rest) = separator ++ xs ++ after rest

transpose [] = []
transpose ([] : rows) = transpose rows
transpose ((x : xs) : rows) = (x : [y | y : _ <- rows]) : transpose (xs : [ys | _ : ys <- rows])

subsequences list = [] : nonEmpty list
  where
    nonEmpty [] = []
    nonEmpty (x : xs) = [x] : concatMap (\ys -> [ys, x : ys]) (nonEmpty xs)

-- In GHC's order: for each element in turn, the permutations in which it is the last to have moved.
permutations list = list : moving list []
  where
    moving [] _ = []
    moving (x : after) before = foldr (places id) (moving after (x : before)) (permutations before)
      where
        places _ [] rest = rest
        places front ys@(y : more) rest = front (x : ys ++ after) : places (front . (y :)) more rest

-- Building

scanl' f z list = z `seq` (z : case list of { [] -> []; x : xs -> scanl' f (f z x) xs })
iterate' f x = let next = f x in next `seq` (x : iterate' f next)

unfoldr f seed = case f seed of
  Nothing -> []
  Just (x, next) -> x : unfoldr f next

mapAccumL _ state [] = (state, [])
mapAccumL f state (x : xs) = (final, y : ys)
  where
    (next, y) = f state x
    (final, ys) = mapAccumL f next xs

mapAccumR _ state [] = (state, [])
mapAccumR f state (x : xs) = (final, y : ys)
  where
    (final, y) = f next x
    (next, ys) = mapAccumR f state xs

-- Parts

dropWhileEnd p list = foldr (\x rest -> if p x && null rest then [] else x : rest) [] list

stripPrefix [] ys = Just ys
stripPrefix (x : xs) (y : ys) | x == y = stripPrefix xs ys
stripPrefix _ _ = Nothing

group list = groupBy (==) list

groupBy _ [] = []
groupBy same (x : xs) = let (run, rest) = span (same x) xs in (x : run) : groupBy same rest

inits list = [] : zipWith (\_ n -> take n list) list [1 ..]
tails list = list : case list of { [] -> []; _ : xs -> tails xs }

partition _ [] = ([], [])
partition p (x : xs) = let (yes, no) = partition p xs in if p x then (x : yes, no) else (yes, x : no)

-- Searching

isPrefixOf [] _ = True
isPrefixOf (x : xs) (y : ys) = x == y && isPrefixOf xs ys
isPrefixOf _ _ = False

isSuffixOf suffix list = case beyond suffix list of
  Nothing -> False
  Just surplus -> Just suffix == beyond surplus list
  where
    beyond [] ys = Just ys
    beyond (_ : xs) (_ : ys) = beyond xs ys
    beyond _ _ = Nothing

isInfixOf part list = any (isPrefixOf part) (tails list)

isSubsequenceOf [] _ = True
isSubsequenceOf part@(x : xs) (y : ys) = isSubsequenceOf (if x == y then xs else part) ys
isSubsequenceOf _ _ = False

elemIndex x list = findIndex (x ==) list
elemIndices x list = findIndices (x ==) list
findIndex p list = listToMaybe (findIndices p list)

findIndices p list = from 0 list
  where
    from _ [] = []
    from n (x : xs) = n `seq` if p x then n : from (n + 1) xs else from (n + 1) xs

-- Lists as sets

nub list = nubBy (==) list
delete x list = deleteBy (==) x list
(\\) xs ys = deleteFirstsBy (==) xs ys
union xs ys = unionBy (==) xs ys
intersect xs ys = intersectBy (==) xs ys

nubBy same list = unseen [] list
  where
    unseen _ [] = []
    unseen seen (x : xs) = if isAmong seen x then unseen seen xs else x : unseen (x : seen) xs
    isAmong [] _ = False
    isAmong (y : ys) x = same y x || isAmong ys x

deleteBy _ _ [] = []
deleteBy same x (y : ys) = if same x y then ys else y : deleteBy same x ys

deleteFirstsBy same xs ys = foldl (flip (deleteBy same)) xs ys
unionBy same xs ys = xs ++ deleteFirstsBy same (nubBy same ys) xs
intersectBy same xs ys = if null xs || null ys then [] else filter (\x -> any (same x) ys) xs

-- Ordered lists

insert x list = insertBy compare x list

insertBy order x (y : ys) | GT <- order x y = y : insertBy order x ys
insertBy _ x list = x : list

sort list = sortBy compare list
sortOn f list = map snd (sortBy (\(a, _) (b, _) -> compare a b) [key `seq` (key, x) | x <- list, let key = f x])

-- A stable merge sort of the list's rising and falling runs. The first k elements cost n + k log n comparisons.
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

zip4 a b c d = zipWith4 (,,,) a b c d
zip5 a b c d e = zipWith5 (,,,,) a b c d e
zip6 a b c d e f = zipWith6 (,,,,,) a b c d e f
zip7 a b c d e f g = zipWith7 (,,,,,,) a b c d e f g

zipWith4 h a b c d = zipWith id (zipWith3 h a b c) d
zipWith5 h a b c d e = zipWith id (zipWith4 h a b c d) e
zipWith6 h a b c d e f = zipWith id (zipWith5 h a b c d e) f
zipWith7 h a b c d e f g = zipWith id (zipWith6 h a b c d e f) g

unzip4 list = case unzip3 (map (\(a, b, c, d) -> (a, b, (c, d))) list) of
  (a, b, rest) -> (a, b, map fst rest, map snd rest)
unzip5 list = case unzip4 (map (\(a, b, c, d, e) -> (a, b, c, (d, e))) list) of
  (a, b, c, rest) -> (a, b, c, map fst rest, map snd rest)
unzip6 list = case unzip5 (map (\(a, b, c, d, e, f) -> (a, b, c, d, (e, f))) list) of
  (a, b, c, d, rest) -> (a, b, c, d, map fst rest, map snd rest)
unzip7 list = case unzip6 (map (\(a, b, c, d, e, f, g) -> (a, b, c, d, e, (f, g))) list) of
  (a, b, c, d, e, rest) -> (a, b, c, d, e, map fst rest, map snd rest)

-- There is one type of integers.

genericLength list = length list
genericTake n list = take n list
genericDrop n list = drop n list
genericSplitAt n list = splitAt n list
genericIndex list n = list !! n
genericReplicate n x = replicate n x
