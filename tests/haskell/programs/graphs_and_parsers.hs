-- The order of results in Data.Tree, Data.Graph and ReadP.
import Data.Char
import Data.Graph
import Data.String
import Data.Tree
import Text.ParserCombinators.ReadP

sums :: ReadP Int
sums = chainl1 (chainr1 atom ((^) <$ char '^')) ((+) <$ char '+' +++ char '&' <++ pfail)
  where atom = skipSpaces *> (between (char '(') (char ')') sums +++ (read <$> munch1 isDigit))

main :: IO ()
main = do
  let tree = unfoldTree (\n -> (n, [m | m <- [2 * n, 2 * n + 1], m < 7])) (1 :: Int)
  putStr (drawForest [fmap show tree, Node "a\nb" [Node (fromString "c\nd") []]])
  print (flatten tree, levels tree, foldTree (\x below -> x + sum below) tree, read (show tree) == tree)
  print (flatten (tree >>= \n -> Node n [pure 0]), flatten ((+) <$> tree <*> Node 10 [pure 20]))
  let graph = buildG (0, 8) [(i, (i * i + k) `mod` 8) | i <- [0 .. 7], k <- [1, 4], i + k /= 6]
  print (edges (transposeG graph), indegree graph, topSort graph, reachable graph 3, path graph 0 8)
  mapM_ (print . map flatten) [dff graph, scc graph, components graph]
  print (stronglyConnComp [(toUpper k, k, ks) | k : ks <- words "db ac bad ca ee fz gh hig ih"])
  print (readP_to_S sums "1+ 2^(1+2)^2", readP_to_S (sepBy (many1 (satisfy isAlpha)) (char ',')) "ab,c")
  print (readP_to_S (gather (many (string "a" +++ string "aa")) <* eof) "aaa")
  print (readP_to_S ((string "ab" +++ string "a") <++ string "abc") "abc", readP_to_S (manyTill get (char '.')) "a.b.")
  print (readP_to_S (count 2 (readS_to_P reads) <* optional (char '!')) "1 2!" :: [([Int], String)])
