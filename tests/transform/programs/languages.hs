-- Interpreters for other kinds of language.
import qualified Data.Map as Map
import Data.Maybe (fromJust)
import Control.Monad.State

data Term = Num Int | Ref String | Op Char Term Term | Call String [Term] | IfZero Term Term Term
data Command = Set String Term | Seq [Command] | While Term Command | When Term Command Command

operate :: Char -> Int -> Int -> Int
operate c = fromJust (lookup c [('+', (+)), ('-', (-)), ('*', (*)), ('%', mod)])

-- First-order functions in a table.
term :: (String -> Int) -> Term -> Int
term _ (Num k) = k
term env (Ref x) = env x
term env (Op c a b) = operate c (term env a) (term env b)
term env (IfZero c a b) = if term env c == 0 then term env a else term env b
term env (Call f arguments) = term (\x -> fromJust (lookup x bound)) body
  where
    Just (names, body) = lookup f table
    bound = zip names (map (term env) arguments)

table :: [(String, ([String], Term))]
table =
  [ ("fact", (["n"], IfZero (Ref "n") (Num 1) (Op '*' (Ref "n") (Call "fact" [less "n"]))))
  , ("gcd", (["a", "b"], IfZero (Ref "b") (Ref "a") (Call "gcd" [Ref "b", Op '%' (Ref "a") (Ref "b")])))
  ]

tabled :: Term -> Int -> Int
tabled program input = term (const input) program

less :: String -> Term
less x = Op '-' (Ref x) (Num 1)

-- A while-language whose commands return the memory.
exec :: Command -> [(String, Int)] -> [(String, Int)]
exec command memory = case command of
  Set x t -> [(y, if y == x then value t else v) | (y, v) <- memory]
  Seq commands -> foldl (flip exec) memory commands
  While t body -> if value t == 0 then memory else exec command (exec body memory)
  When t yes no -> if value t == 0 then exec no memory else exec yes memory
  where value = term (\x -> fromJust (lookup x memory))

listed :: Command -> Int -> Maybe Int
listed program input = lookup "r" (exec program [("n", input), ("r", 0), ("i", 0)])

-- The same in a state monad, with a map.
execS :: Command -> State (Map.Map String Int) ()
execS command = case command of
  Set x t -> value t >>= modify . Map.insert x
  Seq commands -> mapM_ execS commands
  While t body -> do { v <- value t; when (v /= 0) (execS body >> execS command) }
  When t yes no -> do { v <- value t; execS (if v == 0 then no else yes) }
  where value t = gets (\memory -> term (memory Map.!) t)

stateful :: Command -> Int -> Int
stateful program input = execState (execS program) (Map.fromList [("n", input), ("r", 0), ("i", 0)]) Map.! "r"

execM :: Command -> Map.Map String Int -> Map.Map String Int
execM command memory = case command of
  Set x t -> Map.insert x (value t) memory
  Seq commands -> foldl (flip execM) memory commands
  While t body -> if value t == 0 then memory else execM command (execM body memory)
  When t yes no -> execM (if value t == 0 then no else yes) memory
  where value = term (\x -> Map.findWithDefault 0 x memory)

mapped :: Command -> Int -> Int
mapped program input = execM program (Map.singleton "n" input) Map.! "r"

-- With division, which may fail, in the Maybe monad.
execF :: Command -> [(String, Int)] -> Maybe [(String, Int)]
execF command memory = case command of
  Set x t -> fmap (\v -> update x v memory) (value t)
  Seq commands -> foldM (flip execF) memory commands
  While t body -> value t >>= \v -> if v == 0 then Just memory else execF body memory >>= execF command
  When t yes no -> value t >>= \v -> execF (if v == 0 then no else yes) memory
  where
    value (Num k) = Just k
    value (Ref x) = lookup x memory
    value (Op c a b) = do { x <- value a; y <- value b; guard (c /= '%' || y /= 0); return (operate c x y) }
    value _ = Nothing
    update x v [] = [(x, v)]
    update x v ((y, w) : rest) = if x == y then (x, v) : rest else (y, w) : update x v rest

failing :: Command -> Int -> Maybe Int
failing program input = execF program [("n", input), ("r", 0), ("i", 0)] >>= lookup "r"

factorial, nested, remainders :: Command
factorial = Seq [Set "r" (Num 1), While (Ref "n") (Seq [Set "r" (Op '*' (Ref "r") (Ref "n")), Set "n" (less "n")])]
nested = Seq [Set "r" (Num 0), Set "i" (Num 0), While (Ref "n") (Seq [Set "i" (Ref "n"), inner, Set "n" (less "n")])]
  where
    inner = While (Ref "i") (Seq [When (Op '%' (Ref "i") (Num 2)) (add (Ref "i")) (add (Ref "n")), Set "i" (less "i")])
    add t = Set "r" (Op '+' (Ref "r") t)
remainders = Seq [Set "r" (Num 0), While (Ref "n") (Seq [Set "r" (Op '+' (Ref "r") rest), Set "n" (less "n")])]
  where rest = Op '%' (Num 50) (Op '-' (Ref "n") (Num 10))

-- Regular expressions, by continuations.
data Regex = Letter Char | Regex :. Regex | Regex :| Regex | Star Regex

accepts :: Regex -> String -> (String -> Bool) -> Bool
accepts (Letter c) text k = case text of { x : rest -> x == c && k rest; [] -> False }
accepts (a :. b) text k = accepts a text (\rest -> accepts b rest k)
accepts (a :| b) text k = accepts a text k || accepts b text k
accepts (Star a) text k = k text || accepts a text (\rest -> accepts (Star a) rest k)

matches :: Regex -> String -> Bool
matches regex text = accepts regex text null

ending :: Regex
ending = Star (Letter 'a' :| Letter 'b') :. (Letter 'a' :. Letter 'b')

main = print (listed factorial 5)
