module Data.Char
  ( Char, GeneralCategory (..), generalCategory
  , isControl, isSpace, isLower, isUpper, isAlpha, isLetter, isAlphaNum, isPrint, isDigit, isOctDigit, isHexDigit
  , isMark, isNumber, isPunctuation, isSymbol, isSeparator, isAscii, isLatin1, isAsciiUpper, isAsciiLower
  , toUpper, toLower, toTitle, digitToInt, intToDigit, ord, chr, showLitChar, lexLitChar, readLitChar
  ) where

import Base

data GeneralCategory
  = UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
  | NonSpacingMark | SpacingCombiningMark | EnclosingMark
  | DecimalNumber | LetterNumber | OtherNumber
  | ConnectorPunctuation | DashPunctuation | OpenPunctuation | ClosePunctuation
  | InitialQuote | FinalQuote | OtherPunctuation
  | MathSymbol | CurrencySymbol | ModifierSymbol | OtherSymbol
  | Space | LineSeparator | ParagraphSeparator
  | Control | Format | Surrogate | PrivateUse | NotAssigned
  deriving (Eq, Ord, Show, Read, Enum, Bounded, Ix)

generalCategory :: Char -> GeneralCategory
generalCategory c = _like Space (_category c)

isLetter, isMark, isSeparator, isPrint, isControl, isLower, isUpper, isLatin1 :: Char -> Bool
isLetter c = isAlpha c
isMark c = _between NonSpacingMark EnclosingMark (generalCategory c)
isSeparator c = _between Space ParagraphSeparator (generalCategory c)
isPrint c = generalCategory c <= Space
isControl c = generalCategory c == Control
isLower c = if isAscii c then isAsciiLower c else generalCategory c == LowercaseLetter
isUpper c = if isAscii c then isAsciiUpper c else generalCategory c `elem` [UppercaseLetter, TitlecaseLetter]
isLatin1 c = c <= '\255'

chr :: Int -> Char
chr = _chr

intToDigit :: Int -> Char
intToDigit n
  | _between 0 9 n = chr (ord '0' + n)
  | _between 10 15 n = chr (ord 'a' + n - 10)
  | otherwise = errorWithoutStackTrace ("Char.intToDigit: not a digit " ++ show n)

readLitChar :: ReadS Char
readLitChar text = [(c, withoutEmpty rest) | (c, _, rest) <- _character text]

lexLitChar :: ReadS String
lexLitChar text = [(take size text, withoutEmpty rest) | (_, size, rest) <- _character text]

withoutEmpty :: String -> String
withoutEmpty ('\\' : '&' : rest) = withoutEmpty rest
withoutEmpty rest = rest
