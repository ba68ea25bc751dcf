-- Hindley-Milner inference with state passed by hand, and normal forms of lambda terms.
import Data.List (nub, union, (\\))
import Data.Maybe (fromMaybe)

infixr 5 :->
infixl 9 :@
data Type = TVar Int | TInt | Type :-> Type deriving (Show, Eq)
data Term = Var String | Lit Int | Lam String Term | Term :@ Term | Let String Term Term deriving (Show, Eq)
data Scheme = Forall [Int] Type
type Subst = [(Int, Type)]

apply :: Subst -> Type -> Type
apply s t@(TVar n) = maybe t (apply s) (lookup n s)
apply s (a :-> b) = apply s a :-> apply s b
apply _ t = t

vars (TVar n) = [n]
vars (a :-> b) = vars a `union` vars b
vars TInt = []

e >>- f = either Left f e

unify :: Subst -> Type -> Type -> Either String Subst
unify s a b = case (apply s a, apply s b) of
  (x, y) | x == y -> Right s
  (TVar n, t) | n `elem` vars t -> Left ("occurs: " ++ show (TVar n, t))
              | otherwise -> Right ((n, t) : s)
  (t, v@(TVar _)) -> unify s v t
  (p :-> q, r :-> t) -> unify s p r >>- \s' -> unify s' q t
  clash -> Left ("clash: " ++ show clash)

infer env state@(s, n) term = case term of
  Lit _ -> Right (TInt, state)
  Var x -> case lookup x env of
    Nothing -> Left ("unbound " ++ x)
    Just (Forall vs t) -> Right (apply (zip vs (map TVar [n ..])) t, (s, n + length vs))
  Lam x b -> infer ((x, Forall [] (TVar n)) : env) (s, n + 1) b >>- \(t, st) -> Right (TVar n :-> t, st)
  f :@ a ->
    infer env state f >>- \(tf, st) ->
    infer env st a >>- \(ta, (s', m)) ->
    unify s' tf (ta :-> TVar m) >>- \s'' ->
    Right (TVar m, (s'', m + 1))
  Let x e b -> infer env state e >>- \(t, st@(s', _)) ->
    let t' = apply s' t
        free = nub (concat [vars (apply s' u) \\ vs | (_, Forall vs u) <- env])
    in infer ((x, Forall (vars t' \\ free) t') : env) st b

typeOf term = infer [] ([], 0) term >>- \(t, (s, _)) -> Right (apply s t)

data Value = Fun (Value -> Value) | Stuck Term

normal = quote 0 . eval []
  where
    eval env (Var x) = fromMaybe (Stuck (Var x)) (lookup x env)
    eval _ (Lit n) = Stuck (Lit n)
    eval env (Lam x b) = Fun (\v -> eval ((x, v) : env) b)
    eval env (Let x e b) = eval env (Lam x b :@ e)
    eval env (f :@ a) = case eval env f of
      Fun g -> g (eval env a)
      Stuck t -> Stuck (t :@ quote 9 (eval env a))
    quote d (Fun g) = let x = 'v' : show d in Lam x (quote (d + 1) (g (Stuck (Var x))))
    quote _ (Stuck t) = t

church n = Lam "f" . Lam "x" $ iterate (Var "f" :@) (Var "x") !! n

main = do
  let s = Lam "x" (Lam "y" (Lam "z" (Var "x" :@ Var "z" :@ (Var "y" :@ Var "z"))))
      k = Lam "x" (Lam "y" (Var "x"))
      w = Lam "x" (Var "x" :@ Var "x")
  mapM_ (print . typeOf) [s, s :@ k :@ k, w, Lit 1 :@ Lit 2, Let "i" (Lam "x" (Var "x")) (Var "i" :@ Var "i" :@ Lit 1), Var "q"]
  mapM_ (print . normal) [s :@ k :@ k, church 2 :@ church 2, k :@ Lit (-1) :@ (w :@ w)]
