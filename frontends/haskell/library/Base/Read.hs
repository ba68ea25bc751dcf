-- Reading values, and Haskell's tokens. Each reader takes time in proportion to what it consumes.

type ReadS a = String -> [(a, String)]

class Read a where
  readsPrec :: Int -> ReadS a
  readList :: ReadS [a]
  readList = _readsBracketed

reads :: Read a => ReadS a
reads text = readsPrec 0 text

read :: Read a => String -> a
read text = either errorWithoutStackTrace id (readEither text)

readEither :: Read a => String -> Either String a
readEither text = case [x | (x, rest) <- reads text, all isSpace rest] of
  [x] -> Right x
  [] -> Left "Prelude.read: no parse"
  _ -> Left "Prelude.read: ambiguous parse"

readParen :: Bool -> ReadS a -> ReadS a
readParen needed inner text = if needed then bracketed else inner text ++ bracketed
  where
    bracketed = [(x, rest) | open <- _past '(' text, (x, close) <- readParen False inner open, rest <- _past ')' close]

-- What follows a mark of punctuation, if it comes next.
_past :: Char -> String -> [String]
_past mark text = [rest | c : rest <- [dropWhile isSpace text], c == mark]

-- A name applied to one argument, as in `fromList [1]`.
_readsApplied :: Read a => String -> (a -> b) -> Int -> ReadS b
_readsApplied name make context = readParen (context > 10) $ \text ->
  [(make x, rest) | (token, after) <- lex text, token == name, (x, rest) <- readsPrec 11 after]

_readsBracketed :: Read a => ReadS [a]
_readsBracketed = readParen False $ \text -> _past '[' text >>= \inside -> closed [] inside ++ element [] inside
  where
    closed done text = [(reverse done, rest) | rest <- _past ']' text]
    element done text = case reads text of
      [(x, rest)] -> after (x : done) rest
      choices -> choices >>= \(x, rest) -> after (x : done) rest
    after done text = case _past ',' text of
      [rest] -> element done rest
      _ -> closed done text

instance Read a => Read [a] where
  readsPrec _ = readList

instance Read Char where
  readsPrec _ = readParen False $ \text ->
    [(c, rest) | inside <- _past '\'' text, take 1 inside /= "'", (c, _, '\'' : rest) <- _character inside]
  readList text = readParen False quoted text ++ _readsBracketed text
    where
      quoted s = [(string, rest) | inside <- _past '"' s, (string, _, rest) <- _string [] 0 inside]

instance Read Integer where
  readsPrec _ = _readsSigned $ \text -> [(n, rest) | (n, Nothing, _, rest) <- _numeral text]

instance Read Int where
  readsPrec = _readsIntegral

instance Read Word where
  readsPrec = _readsIntegral

instance Read Double where
  readsPrec _ = _readsSigned _readsReal

instance Read Float where
  readsPrec _ = _readsSigned _readsReal

-- Numbers

_readsIntegral :: Num a => Int -> ReadS a
_readsIntegral context text = [(fromInteger n, rest) | (n, rest) <- readsPrec context text]

_readsSigned :: Num a => ReadS a -> ReadS a
_readsSigned unsigned text = case dropWhile isSpace text of
  '-' : digits -> [(negate n, rest) | (n, rest) <- unsigned (dropWhile isSpace digits)]
  '(' : inner -> [(n, rest) | (n, close) <- _readsSigned unsigned inner, rest <- _past ')' close]
  digits -> unsigned digits

_readsReal :: Fractional a => ReadS a
_readsReal text = case _numeral text of
  [(m, power, _, rest)] -> [(maybe (fromInteger m) (scaled m) power, rest)]
  _ -> [(x, rest) | (name, rest) <- lex text, Just x <- [lookup name [("NaN", 0 / 0), ("Infinity", 1 / 0)]]]
  where
    -- An exponent far outside the range of a Double is not worked out.
    scaled m e
      | m == 0 || e + toInteger (_bitLength m) < -400 = 0
      | e > 400 = 1 / 0
      | otherwise = fromRational (if e >= 0 then (m * 10 ^ e) :% 1 else m :% (10 ^ negate e))

-- A number's digits, the power of ten that scales them if it has a point or an exponent, its length, and the rest.
_numeral :: String -> [(Integer, Maybe Integer, Int, String)]
_numeral ('0' : marked) | [(n, size, rest)] <- _inMarkedBase marked = [(n, Nothing, size + 1, rest)]
_numeral text = _inBase 10 isDigit text >>= fraction
  where
    fraction (whole, size, '.' : digits) | [(n, places, rest)] <- _inBase 10 isDigit digits =
      [power (whole * 10 ^ places + n) (Just (negate (toInteger places))) (size + 1 + places) rest]
    fraction (whole, size, rest) = [power whole Nothing size rest]
    power m scale size (c : digits) | c == 'e' || c == 'E', [(e, more, rest)] <- signed digits =
      (m, Just (maybe e (+ e) scale), size + 1 + more, rest)
    power m scale size rest = (m, scale, size, rest)
    signed ('-' : digits) = [(negate e, size + 1, rest) | (e, size, rest) <- _inBase 10 isDigit digits]
    signed ('+' : digits) = [(e, size + 1, rest) | (e, size, rest) <- _inBase 10 isDigit digits]
    signed digits = _inBase 10 isDigit digits

-- The readers from here on give a value, the number of characters that it took, and the rest.

_inMarkedBase :: String -> [(Integer, Int, String)]
_inMarkedBase (c : digits)
  | c == 'x' || c == 'X' = [(n, size + 1, rest) | (n, size, rest) <- _inBase 16 isHexDigit digits]
  | c == 'o' || c == 'O' = [(n, size + 1, rest) | (n, size, rest) <- _inBase 8 isOctDigit digits]
_inMarkedBase _ = []

_inBase :: Integer -> (Char -> Bool) -> String -> [(Integer, Int, String)]
_inBase base belongs text = from 0 0 text
  where
    from n size (c : cs) | n `seq` size `seq` belongs c = from (n * base + toInteger (digitToInt c)) (size + 1) cs
    from n size rest = [(n, size, rest) | size > (0 :: Int)]

-- Characters and tokens

_character :: String -> [(Char, Int, String)]
_character ('\\' : escape) = take 1 (named ++ numbered)
  where
    named = [(c, size + 1, drop size escape) | (name, c) <- names, let size = length name, take size escape == name]
    numbered =
      [ (_chr (fromInteger n), size + 1, rest)
      | (n, size, rest) <- _inMarkedBase escape ++ _inBase 10 isDigit escape, n <= 0x10FFFF ]
    names =
      zip (map (: []) "abtnvfr\\\"'") "\a\b\t\n\v\f\r\\\"'"
        ++ zip ("DEL" : _controlNames) ('\DEL' : ['\NUL' ..])
        ++ zip [['^', c] | c <- ['@' .. '_']] ['\NUL' ..]
_character (c : rest) = [(c, 1, rest)]
_character [] = []

-- The rest of a string literal, after the characters `done`, which are reversed.
_string :: String -> Int -> String -> [(String, Int, String)]
_string done size text = size `seq` case text of
  '"' : rest -> [(reverse done, size + 1, rest)]
  '\\' : '&' : rest -> _string done (size + 2) rest
  '\\' : gap | (spaces@(_ : _), '\\' : rest) <- span isSpace gap -> _string done (size + length spaces + 2) rest
  _ | [(c, more, rest)] <- _character text -> _string (c : done) (size + more) rest
  _ -> []

lex :: ReadS String
lex input = case dropWhile isSpace input of
  "" -> [("", "")]
  text@(c : cs)
    | isAlpha c || c == '_' -> [span (\x -> isAlphaNum x || x == '_' || x == '\'') text]
    | isDigit c -> [(take size text, rest) | (_, _, size, rest) <- _numeral text]
    | c `elem` "()[]{},;`" -> [([c], cs)]
    | c == '\'' -> [(take (size + 2) text, rest) | take 1 cs /= "'", (_, size, '\'' : rest) <- _character cs]
    | c == '"' -> [(take size text, rest) | (_, size, rest) <- _string [] 1 cs]
    | isOperator c -> [span isOperator text]
    | otherwise -> []
  where
    isOperator c = (isSymbol c || isPunctuation c) && c `notElem` "()[]{},;`'\"_"
