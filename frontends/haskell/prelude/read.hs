-- Reading integers, characters and tokens. Without types, `read` and `reads` can only mean integers.

read text = case reads text of
  [(n, rest)] | all isSpace rest -> n
  _ -> error ("Prelude.read: no parse; only integers are read, and this is " ++ show (take 40 text))

readsPrec _ text = reads text

reads text = case dropWhile isSpace text of
  '(' : inner -> [(n, rest) | (n, after) <- reads inner, ')' : rest <- [dropWhile isSpace after]]
  '-' : digits -> [(negate n, rest) | (n, rest) <- _natural (dropWhile isSpace digits)]
  digits -> _natural digits

_natural ('0' : marked) | found@[_] <- _inMarkedBase marked = found
_natural text = [found | found@(_, rest) <- _inBase 10 isDigit text, null (fst (_fraction rest))]

_inMarkedBase (c : digits)
  | toLower c == 'x' = _inBase 16 isHexDigit digits
  | toLower c == 'o' = _inBase 8 isOctDigit digits
_inMarkedBase _ = []

_inBase base belongs text = case text of
  c : _ | belongs c -> from 0 text
  _ -> []
  where
    from n (c : cs) | n `seq` belongs c = from (n * base + digitToInt c) cs
    from n rest = [(n, rest)]

-- Splits off what makes a number a fraction: a point or an exponent, with its digits.
_fraction text = (point ++ power, rest)
  where
    (point, afterPoint) = digitsAfter ["."] text
    (power, rest) = digitsAfter ["e", "E", "e+", "E+", "e-", "E-"] afterPoint
    digitsAfter marks s =
      head ([(mark ++ ds, r) | mark <- marks, Just t <- [stripPrefix mark s], (ds@(_ : _), r) <- [span isDigit t]] ++ [("", s)])

readParen needed inner text = if needed then bracketed text else optional text
  where
    optional s = inner s ++ bracketed s
    bracketed s = [(x, u) | ("(", r) <- lex s, (x, t) <- optional r, (")", u) <- lex t]

readLitChar ('\\' : escape) = [(c, withoutEmpty rest) | (c, rest) <- take 1 (named ++ numbered)]
  where
    withoutEmpty ('\\' : '&' : rest) = withoutEmpty rest
    withoutEmpty rest = rest
    named = [(c, rest) | (name, c) <- names, Just rest <- [stripPrefix name escape]]
    numbered = [(chr n, rest) | (n, rest) <- _inMarkedBase escape ++ _inBase 10 isDigit escape, n <= 0x10FFFF]
    names =
      zip (map singleton "abtnvfr\\\"'") "\a\b\t\n\v\f\r\\\"'"
        ++ zip ("DEL" : _controlNames) ('\DEL' : ['\NUL' ..])
        ++ zip [['^', c] | c <- ['@' .. '_']] ['\NUL' ..]
readLitChar (c : rest) = [(c, rest)]
readLitChar [] = []

lexLitChar text = [(_upToRest text rest, rest) | (_, rest) <- readLitChar text]

_upToRest text rest = take (length text - length rest) text

lex input = case dropWhile isSpace input of
  "" -> [("", "")]
  text@(c : cs)
    | c `elem` "()[]{},;`" -> [([c], cs)]
    | c == '\'' -> [(_upToRest text rest, rest) | take 1 cs /= "'", (_, '\'' : rest) <- readLitChar cs]
    | c == '"' -> [(_upToRest text rest, rest) | rest <- afterString cs]
    | isAlpha c || c == '_' -> [span (\x -> isAlphaNum x || x `elem` "_'") text]
    | c == '0', [(_, rest)] <- _inMarkedBase cs -> [(_upToRest text rest, rest)]
    | isDigit c, (digits, after) <- span isDigit text, (more, rest) <- _fraction after -> [(digits ++ more, rest)]
    | isOperator c -> [span isOperator text]
    | otherwise -> []
  where
    isOperator c = (isSymbol c || isPunctuation c) && c `notElem` "()[]{},;`'\"_"
    afterString ('"' : rest) = [rest]
    afterString ('\\' : '&' : rest) = afterString rest
    afterString ('\\' : c : gap) | isSpace c = [after | '\\' : rest <- [dropWhile isSpace gap], after <- afterString rest]
    afterString text = concatMap (afterString . snd) (readLitChar text)
