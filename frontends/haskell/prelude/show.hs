-- Writing values as derived instances of Show do. `_shape` tells what a value is; an array is its own shape.

data Shape a
  = Number' Integer
  | Letter' Char
  | List' [a]
  | Tuple' [a]
  | Prefix' String [a]
  | Infix' String Int a a

show x = showsPrec 0 x ""
shows x rest = showsPrec 0 x rest
showChar c rest = c : rest
showString text rest = text ++ rest
showParen needed inner rest = if needed then '(' : inner (')' : rest) else inner rest

showsPrec context x rest = case _shape x of
  Number' n -> if n < 0 && context > 6 then '(' : _digits n (')' : rest) else _digits n rest
  Letter' '\'' -> "'\\''" ++ rest
  Letter' c -> '\'' : showLitChar c ('\'' : rest)
  List' xs -> showList xs rest
  Tuple' xs -> '(' : _withCommas xs (')' : rest)
  Prefix' name [] -> name ++ rest
  Prefix' name fields -> showParen (context > 10) (_applied name fields) rest
  Infix' name level left right ->
    let between more = showsPrec (level + 1) left (' ' : name ++ ' ' : showsPrec (level + 1) right more)
     in showParen (context > level) between rest
  table -> showParen (context > 10) (_applied "array" [bounds table, assocs table]) rest

_applied name fields rest = name ++ foldr (\field more -> ' ' : showsPrec 11 field more) rest fields

_withCommas [] rest = rest
_withCommas (first : others) rest = showsPrec 0 first (after others)
  where
    after [] = rest
    after (x : xs) = ',' : showsPrec 0 x (after xs)

-- Without types, only its first element tells a string from another list.
showList list rest = case list of
  x : _ | _isCharacter x -> '"' : quoted list
  _ -> '[' : _withCommas list (']' : rest)
  where
    quoted [] = '"' : rest
    quoted ('"' : cs) = '\\' : '"' : quoted cs
    quoted (c : cs) = showLitChar c (quoted cs)

showLitChar c rest
  | c > '\DEL' = '\\' : _digits (ord c) (apartFrom isDigit)
  | c == '\DEL' = "\\DEL" ++ rest
  | c == '\\' = '\\' : '\\' : rest
  | c >= ' ' = c : rest
  | c == '\SO' = "\\SO" ++ apartFrom (== 'H')
  | Just letter <- lookup c (zip "\a\b\t\n\v\f\r" "abtnvfr") = '\\' : letter : rest
  | otherwise = '\\' : _controlNames !! ord c ++ rest
  where
    apartFrom clashes = case rest of
      next : _ | clashes next -> '\\' : '&' : rest
      _ -> rest

_controlNames =
  words "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US SP"
