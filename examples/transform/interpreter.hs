-- An interpreter for a small imperative language. Specialized to a program it is that program, compiled:
-- no syntax tree is left, and the variables are parameters.
--   atonce specialize interpreter.hs -e 'run factorial n'

data Term = Number Integer | Name String | Add Term Term | Subtract Term Term | Multiply Term Term

data Statement = Assign String Term | IfZero Term [Statement] [Statement] | While Term [Statement]

type Memory = [(String, Integer)]

value :: Memory -> Term -> Integer
value _      (Number n)     = n
value memory (Name name)    = fetch name memory
value memory (Add a b)      = value memory a + value memory b
value memory (Subtract a b) = value memory a - value memory b
value memory (Multiply a b) = value memory a * value memory b

fetch :: String -> Memory -> Integer
fetch name []              = error ("no variable " ++ name)
fetch name ((k, v) : rest) = if k == name then v else fetch name rest

store :: String -> Integer -> Memory -> Memory
store name v []                = [(name, v)]
store name v ((k, old) : rest) = if k == name then (k, v) : rest else (k, old) : store name v rest

-- Runs the statements, and gives the variable "result".
execute :: [Statement] -> Memory -> Integer
execute [] memory = fetch "result" memory
execute (statement : rest) memory = case statement of
  Assign name term   -> execute rest (store name (value memory term) memory)
  IfZero term yes no -> execute ((if value memory term == 0 then yes else no) ++ rest) memory
  While term body
    | value memory term == 0 -> execute rest memory
    | otherwise              -> execute (body ++ statement : rest) memory

run :: [Statement] -> Integer -> Integer
run program input = execute program [("input", input)]

factorial :: [Statement]
factorial =
  [ Assign "result" (Number 1)
  , While (Name "input")
      [ Assign "result" (Multiply (Name "result") (Name "input"))
      , Assign "input" (Subtract (Name "input") (Number 1))
      ]
  ]

-- The sum of the squares up to the input, by two loops and a test, without multiplying.
squares :: [Statement]
squares =
  [ Assign "result" (Number 0)
  , Assign "i" (Number 0)
  , While (Name "input")
      [ Assign "i" (Name "input")
      , While (Name "i")
          [ Assign "result" (Add (Name "result") (Name "input"))
          , Assign "i" (Subtract (Name "i") (Number 1))
          ]
      , Assign "input" (Subtract (Name "input") (Number 1))
      ]
  , IfZero (Name "result") [Assign "result" (Number (-1))] []
  ]

main :: IO ()
main = print (run factorial 10, run squares 10)
