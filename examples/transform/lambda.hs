-- An interpreter with closures. Specialized to a program it has no look-up, closure or tag left.
--   atonce specialize lambda.hs -e 'run factorial n'

data Expr
  = Lit Integer
  | Var String
  | Sub Expr Expr
  | Mul Expr Expr
  | IfZero Expr Expr Expr
  | Lam String Expr
  | App Expr Expr
  | LetRec String Expr Expr

data Value = IntV Integer | Closure String Expr [(String, Value)]

eval :: [(String, Value)] -> Expr -> Value
eval env expr = case expr of
  Lit n -> IntV n
  Var x -> maybe (error ("unbound: " ++ x)) id (lookup x env)
  Sub a b -> arithmetic (-) (eval env a) (eval env b)
  Mul a b -> arithmetic (*) (eval env a) (eval env b)
  IfZero c a b -> if number (eval env c) == 0 then eval env a else eval env b
  Lam x body -> Closure x body env
  App f a -> case eval env f of
    Closure x body outer -> eval ((x, eval env a) : outer) body
    _ -> error "not a function"
  LetRec f a body -> let inner = (f, eval inner a) : env in eval inner body

arithmetic :: (Integer -> Integer -> Integer) -> Value -> Value -> Value
arithmetic op (IntV x) (IntV y) = IntV (op x y)
arithmetic _ _ _ = error "not a number"

number :: Value -> Integer
number (IntV n) = n
number _ = error "not a number"

run :: Expr -> Integer -> Integer
run program n = number (eval [] (App program (Lit n)))

factorial :: Expr
factorial = LetRec "fact" (Lam "n" body) (Var "fact")
  where body = IfZero (Var "n") (Lit 1) (Mul (Var "n") (App (Var "fact") (Sub (Var "n") (Lit 1))))

main :: IO ()
main = print (run factorial 10)
