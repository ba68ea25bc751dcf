-- Writing values as text.

type ShowS = String -> String

class Show a where
  showsPrec :: Int -> a -> ShowS
  show :: a -> String
  showList :: [a] -> ShowS
  showsPrec _ x rest = show x ++ rest
  show x = showsPrec 0 x ""
  showList [] rest = '[' : ']' : rest
  showList (first : others) rest = '[' : showsPrec 0 first (after others)
    where
      after [] = ']' : rest
      after (x : xs) = ',' : showsPrec 0 x (after xs)

shows :: Show a => a -> ShowS
shows x rest = showsPrec 0 x rest

showChar :: Char -> ShowS
showChar c rest = c : rest

showString :: String -> ShowS
showString text rest = text ++ rest

showParen :: Bool -> ShowS -> ShowS
showParen needed inner rest = if needed then '(' : inner (')' : rest) else inner rest

-- A name applied to one argument, as in `fromList [1]`.
_showsApplied :: Show a => String -> Int -> a -> ShowS
_showsApplied name context x = showParen (context > 10) (showString name . showChar ' ' . showsPrec 11 x)

instance Show a => Show [a] where
  showsPrec _ list rest = showList list rest

instance Show Integer where
  showsPrec context n rest = if n < 0 && context > 6 then '(' : _digits n (')' : rest) else _digits n rest

instance Show Int where
  showsPrec context n rest = if n < 0 && context > 6 then '(' : _digits n (')' : rest) else _digits n rest

instance Show Word where
  showsPrec = _showsIntegral

instance Show Double where
  showsPrec = _showsReal

instance Show Float where
  showsPrec = _showsReal

_showsIntegral :: Integral a => Int -> a -> ShowS
_showsIntegral context n rest = showsPrec context (toInteger n) rest

_showsReal :: RealFloat a => Int -> a -> ShowS
_showsReal context x rest = showParen (context > 6 && (x < 0 || isNegativeZero x)) (_showReal x) rest

instance Show Char where
  showsPrec _ '\'' rest = "'\\''" ++ rest
  showsPrec _ c rest = '\'' : showLitChar c ('\'' : rest)
  showList text rest = '"' : quoted text
    where
      quoted [] = '"' : rest
      quoted ('"' : cs) = '\\' : '"' : quoted cs
      quoted (c : cs) = showLitChar c (quoted cs)

showLitChar :: Char -> ShowS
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

_controlNames :: [String]
_controlNames =
  words "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI DLE DC1 \
        \DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US SP"
