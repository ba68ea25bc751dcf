-- Input and output. An action is data, which runtime/actions.c performs.

infixl 1 >>

data IO a = Put' String | Line' String | All' [IO a] | Interact' (String -> String)

putStr text = Put' text
putStrLn text = Line' text
putChar c = Put' [c]
print x = Put' (showsPrec 0 x "\n")
interact f = Interact' f
sequence_ actions = All' actions
mapM_ f xs = All' (map f (_list xs))
(>>) first second = All' [first, second]

-- What is done with an expression from the command line.
_display x = case x of
  Put' _ -> x
  Line' _ -> x
  All' _ -> x
  Interact' _ -> x
  _ -> print x
