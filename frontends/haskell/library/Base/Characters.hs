-- Characters, and those of their classes that showing and reading need.

data Char

instance Eq Char where
  (==) = _equal
  (/=) = _notEqual

instance Ord Char where
  compare = _compare
  (<) = _less
  (<=) = _lessEqual
  (>) = _greater
  (>=) = _greaterEqual

instance Bounded Char where
  minBound = '\0'
  maxBound = '\1114111'

-- Whether the place of a character's GeneralCategory is within these bounds.
_isIn :: Int -> Int -> Char -> Bool
_isIn low high c = _between low high $! _category c

isAscii, isAsciiUpper, isAsciiLower, isDigit, isOctDigit, isHexDigit :: Char -> Bool
isAscii c = c <= '\DEL'
isAsciiUpper c = 'A' <= c && c <= 'Z'
isAsciiLower c = 'a' <= c && c <= 'z'
isDigit c = '0' <= c && c <= '9'
isOctDigit c = '0' <= c && c <= '7'
isHexDigit c = isDigit c || _between 'a' 'f' c || _between 'A' 'F' c

isAlpha, isNumber, isAlphaNum, isPunctuation, isSymbol, isSpace :: Char -> Bool
isAlpha c = if isAscii c then isAsciiLower c || isAsciiUpper c else _isIn 0 4 c
isNumber c = _isIn 8 10 c
isAlphaNum c = isAlpha c || if isAscii c then isDigit c else isNumber c
isPunctuation c = _isIn 11 17 c
isSymbol c = _isIn 18 21 c
isSpace c = if c <= ' ' then c == ' ' || _between '\t' '\r' c else c > '\DEL' && _category c == 22

digitToInt :: Char -> Int
digitToInt c
  | isDigit c = ord c - 48
  | isHexDigit c = ord (toLower c) - 87
  | otherwise = errorWithoutStackTrace ("Char.digitToInt: not a digit " ++ show c)
