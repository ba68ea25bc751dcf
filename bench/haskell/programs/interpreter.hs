-- An interpreter of a small functional language with closures, which sums Collatz chain lengths.
data Expr
  = Number Int
  | Name String
  | Binary Char Expr Expr
  | If Expr Expr Expr
  | Lambda String Expr
  | Apply Expr Expr
  | Recursive String Expr Expr

data Value = Int Int | Closure String Expr [(String, Value)]

eval :: [(String, Value)] -> Expr -> Value
eval _ (Number n) = Int n
eval env (Name x) = case lookup x env of
  Just v -> v
  Nothing -> error ("unbound: " ++ x)
eval env (Binary op a b) = case (eval env a, eval env b) of
  (Int m, Int n) -> Int (operate op m n)
eval env (If c a b) = case eval env c of
  Int 0 -> eval env b
  _ -> eval env a
eval env (Lambda x body) = Closure x body env
eval env (Apply f a) = case eval env f of
  Closure x body saved -> let v = eval env a in v `seq` eval ((x, v) : saved) body
eval env (Recursive f e body) = eval inner body
  where inner = (f, eval inner e) : env

operate :: Char -> Int -> Int -> Int
operate '+' = (+)
operate '-' = (-)
operate '*' = (*)
operate '/' = div
operate '%' = mod

program :: Int -> Expr
program limit =
  Recursive "chain" (Lambda "n" (If (n -. one) (one +. Apply (Name "chain") next) (Number 0))) $
  Recursive "total" (Lambda "n" (If n (Apply (Name "chain") n +. Apply (Name "total") (n -. one)) (Number 0))) $
  Apply (Name "total") (Number limit)
  where
    (n, one, two) = (Name "n", Number 1, Number 2)
    (+.) = Binary '+'
    (-.) = Binary '-'
    next = If (Binary '%' n two) (Binary '*' (Number 3) n +. one) (Binary '/' n two)

main :: IO ()
main = case eval [] (program 3000) of Int n -> print n
