-- Naive matchers in many styles. Each takes the pattern and then the text.
import Data.List
import Data.Maybe

prefixes p s = any (p `isPrefixOf`) (tails s)

infixed :: String -> String -> Bool
infixed p s = p `isInfixOf` s

pointFree :: Eq a => [a] -> [a] -> Bool
pointFree p = or . map (isPrefixOf p) . tails

comprehension p s = or [p `isPrefixOf` t | t <- tails s]

guarded p s = not (null [() | t <- tails s, p `isPrefixOf` t])

taken p s = any (\t -> take (length p) t == p) (tails s)

looped :: String -> String -> Bool
looped p [] = null p
looped p s@(_ : rest) = take (length p) s == p || looped p rest

windows p s = p `elem` map (take (length p)) (tails s)

zipped p s = any starts (tails s)
  where starts t = and (zipWith (==) p t) && length (take (length p) t) == length p

stripped p s = any (isJust . stripPrefix p) (tails s)

after p s = listToMaybe (mapMaybe (stripPrefix p) (tails s))

counted p s = length (filter (p `isPrefixOf`) (tails s))

summed p s = sum [1 | t <- tails s, p `isPrefixOf` t]

positions p s = [i | (i, t) <- zip [0 ..] (tails s), p `isPrefixOf` t]

indices p s = findIndices (isPrefixOf p) (tails s)

first p s = findIndex (isPrefixOf p) (tails s)

indexed p s = elemIndex True (map (isPrefixOf p) (tails s))

found p s = find (isPrefixOf p) (tails s)

folded p s = foldr (\t rest -> p `isPrefixOf` t || rest) False (tails s)

iterated p s = any (isPrefixOf p) (takeWhile (not . null) (iterate tail s))

own p s = some (begins p) (suffixes s)
  where
    some _ [] = False
    some f (x : xs) = f x || some f xs
    suffixes [] = [[]]
    suffixes l@(_ : r) = l : suffixes r
    begins [] _ = True
    begins _ [] = False
    begins (a : as) (b : bs) = a == b && begins as bs

numbered :: String -> String -> [Int]
numbered p = go 0
  where
    go _ [] = []
    go i s@(_ : rest) = if p `isPrefixOf` s then i : go (i + 1) rest else go (i + 1) rest

grepped p s = filter (p `isInfixOf`) (lines s)

-- These do not become automata.
suffixed p s = any (p `isSuffixOf`) (inits s)

twice p s = let ts = map (isPrefixOf p) (tails s) in (or ts, length (filter id ts))

main = print (prefixes "ab" "aab")
