-- A calculator and a JSON reader, from parsers that are functions.
import Data.Char
import Data.List (intercalate)

newtype Parser a = Parser (String -> [(a, String)])

parse (Parser p) = p
unit x = Parser (\s -> [(x, s)])
failure = Parser (const [])
infixl 1 `bind`, `andThen`
p `bind` f = Parser $ \s -> concat [parse (f x) rest | (x, rest) <- parse p s]
p `andThen` q = p `bind` const q
infixr 0 <|>
p <|> q = Parser $ \s -> case parse p s of
  [] -> parse q s
  found -> found

item = Parser f where { f [] = []; f (c : cs) = [(c, cs)] }
satisfy ok = item `bind` \c -> if ok c then unit c else failure
many, some :: Parser a -> Parser [a]
many p = some p <|> unit []
some p = p `bind` \x -> many p `bind` \xs -> unit (x : xs)
token p = p `bind` \x -> many (satisfy isSpace) `andThen` unit x
symbol = token . foldr (\c rest -> satisfy (== c) `andThen` rest) (unit ())
between open close p = symbol open `andThen` p `bind` \x -> symbol close `andThen` unit x
p `sepBy` s = (p `bind` \x -> many (s `andThen` p) `bind` unit . (x :)) <|> unit []
chainl1 p op = p `bind` rest
  where rest x = (op `bind` \f -> p `bind` rest . f x) <|> unit x

number :: Parser Integer
number = token (some (satisfy isDigit)) `bind` unit . read
expr = term `chainl1` ((symbol "+" `andThen` unit (+)) <|> (symbol "-" `andThen` unit (-)))
term = factor `chainl1` ((symbol "*" `andThen` unit (*)) <|> (symbol "/" `andThen` unit div))
factor = number <|> between "(" ")" expr <|> symbol "-" `andThen` factor `bind` unit . negate

data Json = Null | Bool Bool | Number Integer | String String | Array [Json] | Object [(String, Json)]
  deriving (Show, Eq)

json = foldr1 (<|>)
  [ symbol "null" `andThen` unit Null
  , symbol "true" `andThen` unit (Bool True)
  , number `bind` unit . Number
  , string `bind` unit . String
  , between "[" "]" (json `sepBy` symbol ",") `bind` unit . Array
  , between "{" "}" (member `sepBy` symbol ",") `bind` unit . Object
  ]
  where
    string = between "\"" "\"" (many (satisfy (/= '"')))
    member = string `bind` \k -> symbol ":" `andThen` json `bind` \v -> unit (k, v)

render (Array xs) = "[" ++ intercalate "," (map render xs) ++ "]"
render (Object ms) = "{" ++ intercalate "," [show k ++ ":" ++ render v | (k, v) <- ms] ++ "}"
render (String s) = show s
render (Number n) = show n
render (Bool b) = map toLower (show b)
render Null = "null"

main = do
  print [map fst (parse expr s) | s <- ["1 + 2 * 3", "(1 - 2) - -3 * 40 / 7", "*"]]
  let [(value, _)] = parse json "{\"a\": [1, true, null], \"b\": {\"c\": \"d\"}, \"e\": []}"
  print value
  putStrLn (render value)
