-- Purely functional queues, heaps, tries and Huffman codes, and shortest paths with them.
import Data.List
import Data.Maybe
import Data.Ord (comparing)

data Queue a = Queue [a] [a]
push x (Queue f b) = Queue f (x : b)
pop (Queue [] []) = Nothing
pop (Queue [] b) = pop (Queue (reverse b) [])
pop (Queue (x : f) b) = Just (x, Queue f b)

data Heap a = Empty | Heap !Int a (Heap a) (Heap a) deriving Show
rank Empty = 0
rank (Heap r _ _ _) = r

merge :: Ord a => Heap a -> Heap a -> Heap a
merge Empty h = h
merge h Empty = h
merge h@(Heap _ x a b) g@(Heap _ y c d)
  | x <= y = node x a (merge b g)
  | otherwise = node y c (merge h d)
  where node v l r | rank l >= rank r = Heap (rank r + 1) v l r
                   | otherwise = Heap (rank l + 1) v r l

fromList :: (Ord a) => [a] -> Heap a
fromList = foldr (\x -> merge (Heap 1 x Empty Empty)) Empty
takeMin Empty = Nothing
takeMin (Heap _ x a b) = Just (x, merge a b)

dijkstra edges from = go (fromList [(0, from)]) []
  where
    go heap seen = case takeMin heap of
      Nothing -> reverse seen
      Just ((d, v), rest)
        | isJust (lookup v seen) -> go rest seen
        | otherwise -> go (merge rest (fromList [(d + w, b) | (a, b, w) <- edges, a == v])) ((v, d) : seen)

jugs a b goal = search (Queue [[(0, 0)]] []) []
  where
    search q seen = case pop q of
      Nothing -> Nothing
      Just (path@(s@(x, y) : _), q')
        | goal `elem` [x, y] -> Just (reverse path)
        | s `elem` seen -> search q' seen
        | otherwise -> search (foldl (flip push) q' (map (: path) (moves x y))) (s : seen)
    moves x y = [(a, y), (x, b), (0, y), (x, 0), let t = min x (b - y) in (x - t, y + t), let t = min y (a - x) in (x + t, y - t)]

data Trie = Trie Bool [(Char, Trie)] deriving Show
add [] (Trie _ cs) = Trie True cs
add (c : w) (Trie e cs) = Trie e (insertBy (comparing fst) (c, add w (fromMaybe (Trie False []) (lookup c cs))) (filter ((/= c) . fst) cs))
members (Trie e cs) = ["" | e] ++ [c : w | (c, t) <- cs, w <- members t]

data Code = Tip Char | Fork Code Code deriving (Eq, Ord, Show)
huffman text = build (sort [(length g, Tip (head g)) | g <- group (sort text)])
  where
    build [(_, t)] = t
    build ((m, a) : (n, b) : rest) = build (insert (m + n, Fork a b) rest)
codes (Tip c) = [(c, [])]
codes (Fork a b) = [(c, bit : bits) | (bit, t) <- [('0', a), ('1', b)], (c, bits) <- codes t]
decode tree = go tree
  where
    go (Tip c) bits = c : if null bits then [] else go tree bits
    go (Fork a b) (bit : bits) = go (if bit == '0' then a else b) bits

main = do
  print (fromList [2, -1, 3], unfoldr takeMin (fromList "heapsort"))
  print (dijkstra [('a', 'b', 7), ('a', 'c', 9), ('a', 'f', 14), ('b', 'd', 15), ('c', 'd', 11), ('c', 'f', 2), ('f', 'e', 9)] 'a')
  print (jugs 3 5 4, jugs 2 4 3)
  print (members (foldr add (Trie False []) (words "to tea ten in inn to")), add "a" (Trie False []))
  let text = "abracadabra alakazam"
      tree = huffman text
      bits = concatMap (fromJust . flip lookup (codes tree)) text
  mapM_ putStrLn [show tree, bits, decode tree bits]
