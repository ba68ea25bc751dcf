-- What the methods of derived instances call. derive/ writes those.

-- The constructors from one rank to another, in the type of the first argument.
_ranked :: a -> Int -> Int -> [a]
_ranked model low high = if low > high then [] else _like model low : _ranked model (low + 1) high

-- Reads a value in any number of brackets. `forms` reads it without them, and gives a result for each constructor.
_readsForms :: Int -> String -> (Int -> String -> [[(a, String)]]) -> [(a, String)]
_readsForms context text forms = concat (forms context text) ++ bracketed
  where
    bracketed = [(x, rest) | open <- _past '(' text, (x, close) <- _readsForms 0 open forms, rest <- _past ')' close]

-- What follows the tokens of the first string, if they come next in the second.
_pastTokens :: String -> String -> [String]
_pastTokens wanted text = case lex wanted of
  [(token@(_ : _), more)] -> [rest | (found, after) <- lex text, found == token, rest <- _pastTokens more after]
  _ -> [text]
