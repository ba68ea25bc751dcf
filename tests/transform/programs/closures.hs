-- Interpreters for one small functional language, in several styles. Each takes a program and its input.
import qualified Data.Map as Map
import Data.Maybe (fromMaybe)

data Expr
  = Lit Integer | Var String | Add Expr Expr | Sub Expr Expr | Mul Expr Expr | Div Expr Expr | Less Expr Expr
  | If Expr Expr Expr | Lam String Expr | App Expr Expr | Let String Expr Expr
  | LetRec String String Expr Expr | Fix String String Expr

data Value = IntV Integer | BoolV Bool | Closure String Expr Env | RecClosure String String Expr Env
type Env = [(String, Value)]

-- Closures, and an environment of pairs that is cyclic for letrec.
eval :: Env -> Expr -> Value
eval _ (Lit n) = IntV n
eval env (Var x) = case lookup x env of
  Just v -> v
  Nothing -> error ("unbound " ++ x)
eval env (Add a b) = arith (+) (eval env a) (eval env b)
eval env (Sub a b) = arith (-) (eval env a) (eval env b)
eval env (Mul a b) = arith (*) (eval env a) (eval env b)
eval env (Div a b) = arith div (eval env a) (eval env b)
eval env (Less a b) = case (eval env a, eval env b) of
  (IntV x, IntV y) -> BoolV (x < y)
  _ -> error "not numbers"
eval env (If c a b) = case eval env c of
  BoolV True -> eval env a
  BoolV False -> eval env b
  _ -> error "not a truth value"
eval env (Lam x body) = Closure x body env
eval env (App f a) = case eval env f of
  Closure x body outer -> eval ((x, eval env a) : outer) body
  self@(RecClosure g x body outer) -> eval ((x, eval env a) : (g, self) : outer) body
  _ -> error "not a function"
eval env (Let x a body) = eval ((x, eval env a) : env) body
eval env (LetRec f x a body) = let inner = (f, Closure x a inner) : env in eval inner body
eval env (Fix f x body) = RecClosure f x body env

arith :: (Integer -> Integer -> Integer) -> Value -> Value -> Value
arith op (IntV x) (IntV y) = IntV (op x y)
arith _ _ _ = error "not numbers"

direct :: Expr -> Integer -> Integer
direct program n = case eval [] (App program (Lit n)) of
  IntV r -> r
  _ -> error "not a number"

-- The same in the Either monad.
evalM :: Env -> Expr -> Either String Value
evalM env expr = case expr of
  Lit n -> return (IntV n)
  Var x -> maybe (Left ("unbound " ++ x)) Right (lookup x env)
  Add a b -> IntV <$> ((+) <$> number a <*> number b)
  Sub a b -> do { x <- number a; y <- number b; return (IntV (x - y)) }
  Mul a b -> do { x <- number a; y <- number b; return (IntV (x * y)) }
  Div a b -> do { x <- number a; y <- number b; if y == 0 then Left "zero" else return (IntV (div x y)) }
  Less a b -> do { x <- number a; y <- number b; return (BoolV (x < y)) }
  If c a b -> evalM env c >>= \v -> case v of
    BoolV t -> evalM env (if t then a else b)
    _ -> Left "not a truth value"
  Lam x body -> return (Closure x body env)
  App f a -> do
    g <- evalM env f
    v <- evalM env a
    case g of
      Closure x body outer -> evalM ((x, v) : outer) body
      RecClosure h x body outer -> evalM ((x, v) : (h, g) : outer) body
      _ -> Left "not a function"
  Let x a body -> do { v <- evalM env a; evalM ((x, v) : env) body }
  LetRec f x a body -> evalM ((f, RecClosure f x a env) : env) body
  Fix f x body -> return (RecClosure f x body env)
  where
    number e = evalM env e >>= \v -> case v of
      IntV n -> Right n
      _ -> Left "not a number"

monadic :: Expr -> Integer -> Either String Integer
monadic program n = do
  v <- evalM [] (App program (Lit n))
  case v of
    IntV r -> Right r
    _ -> Left "not a number"

-- Haskell's own functions as values, and a map as the environment.
data Host = NumV !Integer | TruthV Bool | FunV (Host -> Host)

evalH :: Map.Map String Host -> Expr -> Host
evalH env expr = case expr of
  Lit n -> NumV n
  Var x -> fromMaybe (error x) (Map.lookup x env)
  Add a b -> NumV (number a + number b)
  Sub a b -> NumV (number a - number b)
  Mul a b -> NumV (number a * number b)
  Div a b -> NumV (number a `div` number b)
  Less a b -> TruthV (number a < number b)
  If c a b -> let TruthV t = evalH env c in if t then evalH env a else evalH env b
  Lam x body -> FunV (\v -> evalH (Map.insert x v env) body)
  App f a -> case evalH env f of
    FunV g -> g (evalH env a)
    _ -> error "not a function"
  Let x a body -> evalH (Map.insert x (evalH env a) env) body
  LetRec f x a body -> evalH (Map.insert f (evalH env (Fix f x a)) env) body
  Fix f x body -> let self = evalH (Map.insert f self env) (Lam x body) in self
  where
    number e = case evalH env e of
      NumV n -> n
      _ -> error "not a number"

hosted :: Expr -> Integer -> Integer
hosted program n = let NumV r = evalH Map.empty (App program (Lit n)) in r

-- The program's functions in a cyclic constant.
globals :: Env
globals = [(name, Closure "n" body globals) | (name, body) <- [("even", parity 1 "odd"), ("odd", parity 0 "even")]]
  where parity atZero other = If (Less n (Lit 1)) (Lit atZero) (App (Var other) (Sub n (Lit 1)))

global :: String -> Integer -> Integer
global name input = let IntV r = eval globals (App (Var name) (Lit input)) in r

n, factorial, fixed, fibonacci, accumulating, higher, halving, lazy, chosen :: Expr
n = Var "n"
step = If (Less n (Lit 1)) (Lit 1) (Mul n (App (Var "f") (Sub n (Lit 1))))
factorial = LetRec "f" "n" step (Var "f")
fixed = Fix "f" "n" step
fibonacci = Fix "f" "n" (If (Less n (Lit 2)) n (Add (call 1) (call 2))) where call k = App (Var "f") (Sub n (Lit k))
accumulating = Lam "m" (LetRec "f" "n" (Lam "a" body) (App (App (Var "f") (Var "m")) (Lit 1)))
  where body = If (Less n (Lit 1)) (Var "a") (App (App (Var "f") (Sub n (Lit 1))) (Mul n (Var "a")))
higher = Let "twice" (Lam "g" (Lam "x" (App (Var "g") (App (Var "g") (Var "x")))))
  (Lam "m" (App (App (Var "twice") factorial) (Div (Var "m") (Lit 3))))
halving = Fix "f" "n" (If (Less n (Lit 1)) (Lit 0) (Add (Div (Lit 60) (Sub n (Lit 5))) (App (Var "f") (Sub n (Lit 1)))))
lazy = Lam "m" (If (Less (Lit 0) (Lit 1)) (Let "x" (App halving (Var "m")) (App factorial (Var "m"))) (Var "nowhere"))
chosen = Lam "m" (App (If (Less (Var "m") (Lit 4)) factorial fibonacci) (Var "m"))

main = print (direct factorial 5)
