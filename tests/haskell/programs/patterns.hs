-- Which equation matches, and what matching evaluates.
data Tree a = Leaf | Node (Tree a) a (Tree a) deriving (Show)
newtype Wrap a = Wrap a deriving (Show, Eq, Ord)
data Box a = Box a deriving (Show)
data Strict = Strict !Int Int

(quotient, remainder) = 17 `divMod` 5
[one, two, three] = [1, 2, 3]
whole@(first : _) = "top"
Just unused = Nothing
(evens, odds) = (0 : map (+ 1) odds, map (+ 1) evens)

classify :: Int -> String -> String
classify 0 _ = "zero"
classify (-1) "" = "minus one, empty"
classify n "ab" | n > 5 = "large ab"
classify n ('a' : rest)
  | Just m <- lookup n table, m > 1, let k = m * 2, k < 10 = show k
  | [c] <- rest = [c, c]
  where table = [(1, 1), (2, 2), (3, 9)]
classify _ [_, _, _] = "three"
classify _ _ = "other"

diagonal _ True False = 1
diagonal False _ True = 2
diagonal True False _ = 3
diagonal _ _ _ = 4

big 100000000000000000000 = "big"
big (-100000000000000000000) = "negative"
big 0x10 = "sixteen"
big _ = "no"

unwrap (Wrap _) = "newtype"
lazily ~(a, b) = 0
nested ~(a, ~(b, c)) = a
pairs all@(x : rest@(y : _)) = (length all, x, y) : pairs rest
pairs _ = []

rotate (Node (Node a x b) y c) = Node a x (Node b y c)
rotate t = t

repMin t = t' where
  (t', m) = go t
  go Leaf = (Leaf, 1000)
  go (Node l x r) = let (l', a) = go l; (r', b) = go r in (Node l' m r', minimum [a, x, b])

main = do
  print (quotient, remainder, one + two + three, whole, first, take 3 evens, take 3 odds)
  mapM_ (putStrLn . uncurry classify) [(0, undefined), (-1, ""), (6, "ab"), (2, "ab"), (3, "ab"), (1, "abc"), (1, "b")]
  print [diagonal a b c | a <- [False, True], b <- [False, True], c <- [False, True]]
  print (diagonal undefined True False, map big [10 ^ 20, -10 ^ 20, 16, 10 ^ 20 + 1])
  print (unwrap undefined, lazily undefined, nested (1, undefined), case undefined of _ -> 1, case undefined of x -> 2)
  print (case Box undefined of Box _ -> 1, case Strict 1 undefined of Strict a _ -> a, (\ ~[x] -> 3) [])
  print (pairs "abc", [x | Just x <- [Just 1, Nothing]], [a | [a, 2] <- [[1, 2], [3], [4, 2, 0]]], [() | 'a' <- "aba"])
  print (rotate (Node (Node Leaf 1 Leaf) 2 Leaf), repMin (Node (Node Leaf 5 Leaf) (-2) Leaf))
  print (let (a, b) | one > 1 = (1, 2) | otherwise = (3, 4) in a + b, let x : y : _ = [1 ..] in x + y)
  print ((\(a, b) [c] (Wrap d) -> a + b + c + d) (1, 2) [3] (Wrap 4), Wrap (Wrap (-1)), Wrap 1 < Wrap 2, (\() -> 1) ())
