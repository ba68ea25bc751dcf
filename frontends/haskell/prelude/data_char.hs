-- Data.Char. `_category` is the ordinal of a character's GeneralCategory.

data GeneralCategory
  = UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
  | NonSpacingMark | SpacingCombiningMark | EnclosingMark
  | DecimalNumber | LetterNumber | OtherNumber
  | ConnectorPunctuation | DashPunctuation | OpenPunctuation | ClosePunctuation
  | InitialQuote | FinalQuote | OtherPunctuation
  | MathSymbol | CurrencySymbol | ModifierSymbol | OtherSymbol
  | Space | LineSeparator | ParagraphSeparator
  | Control | Format | Surrogate | PrivateUse | NotAssigned

generalCategory c = _like Space (_category c)

_between low high x = low <= x && x <= high
_isIn low high c = _between low high $! generalCategory c

isAlpha c = if isAscii c then isAsciiLower c || isAsciiUpper c else _isIn UppercaseLetter OtherLetter c
isLetter c = isAlpha c
isMark c = _isIn NonSpacingMark EnclosingMark c
isNumber c = _isIn DecimalNumber OtherNumber c
isAlphaNum c = isAlpha c || if isAscii c then isDigit c else isNumber c
isPunctuation c = _isIn ConnectorPunctuation OtherPunctuation c
isSymbol c = _isIn MathSymbol OtherSymbol c
isSeparator c = _isIn Space ParagraphSeparator c
isPrint c = _isIn UppercaseLetter Space c
isControl c = generalCategory c == Control
isLower c = if isAscii c then isAsciiLower c else generalCategory c == LowercaseLetter
isUpper c = if isAscii c then isAsciiUpper c else generalCategory c `elem` [UppercaseLetter, TitlecaseLetter]
isSpace c = if c <= ' ' then c == ' ' || _between '\t' '\r' c else c > '\DEL' && generalCategory c == Space

isAscii c = c <= '\DEL'
isLatin1 c = c <= '\255'
isAsciiUpper c = _between 'A' 'Z' c
isAsciiLower c = _between 'a' 'z' c
isDigit c = _between '0' '9' c
isOctDigit c = _between '0' '7' c
isHexDigit c = isDigit c || _between 'a' 'f' c || _between 'A' 'F' c

chr n = if _between 0 0x10FFFF n then _like 'a' n else error ("Prelude.chr: bad argument: " ++ showsPrec 9 n "")

digitToInt c
  | isDigit c = ord c - ord '0'
  | isHexDigit c = ord (toLower c) - ord 'a' + 10
  | otherwise = error ("Char.digitToInt: not a digit " ++ show c)

intToDigit n
  | _between 0 9 n = chr (ord '0' + n)
  | _between 10 15 n = chr (ord 'a' + n - 10)
  | otherwise = error ("Char.intToDigit: not a digit " ++ show n)
