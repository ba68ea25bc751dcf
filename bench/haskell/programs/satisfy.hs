-- The Davis-Putnam-Logemann-Loveland procedure, which finds that pigeons do not fit into fewer holes.
type Clause = [Int]

assume :: Int -> [Clause] -> [Clause]
assume literal clauses = [filter (/= negate literal) c | c <- clauses, literal `notElem` c]

satisfiable :: [Clause] -> Bool
satisfiable [] = True
satisfiable clauses
  | any null clauses = False
  | otherwise = case [literal | [literal] <- clauses] of
      unit : _ -> satisfiable (assume unit clauses)
      [] -> let literal = head (head clauses)
            in satisfiable (assume literal clauses) || satisfiable (assume (negate literal) clauses)

pigeons :: Int -> Int -> [Clause]
pigeons count holes =
  [[sits p h | h <- [1 .. holes]] | p <- [1 .. count]]
    ++ [[-sits p h, -sits q h] | h <- [1 .. holes], p <- [1 .. count], q <- [p + 1 .. count]]
  where sits p h = p * holes + h

main :: IO ()
main = print (satisfiable (pigeons 8 8), satisfiable (pigeons 8 7))
