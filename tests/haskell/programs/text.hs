-- Literals, escapes, and Data.Char beyond ASCII.
import Data.Char

größe = 1
δ x' x'' = x' + x''
data Größe = Klein | Groß deriving (Show)

samples :: String
samples = ['\0' .. '\600'] ++ "ǅΣςжЖ٣中€→“\x2003\x2028\x301\xE000😀"

checksum :: (Char -> Int) -> Int
checksum f = foldl (\h c -> (h * 31 + f c) `mod` 1000003) 0 samples

main = do
  print "tab\t quote\" apostrophe' backslash\\ bell\a \1234\&5 \SO\&H \SOH \DEL \^A \x41\o101\65"
  print ['\'', '"', '\\', '\n', '\200', 'é']
  print ('\'', '"', '\t', '\0', '\1114111')
  putStrLn "a gap: \
           \closed; {- no comment -} -- nor this"
  putStrLn "naïve Ελληνικά 中文 😀"
  print (größe, δ 1 2, [Klein, Groß], length "中文😀")
  print ['\0' .. '\130']
  print (show (show "a\n"), ['a', 'c' .. 'i'], ['e', 'd' .. 'a'], take 3 ['x' ..], succ 'a', pred 'b', fromEnum 'a')
  print [checksum (fromEnum . p) | p <- [isAlpha, isUpper, isLower, isDigit, isAlphaNum, isSpace, isPunctuation]]
  print [checksum (fromEnum . p) | p <- [isSymbol, isSeparator, isControl, isPrint, isMark, isNumber, isHexDigit]]
  print [checksum (fromEnum . p) | p <- [isOctDigit, isAscii, isLatin1, isAsciiUpper, isAsciiLower, isLetter]]
  print [checksum (ord . f) | f <- [toUpper, toLower, toTitle]]
  print (map generalCategory "a1 (中", checksum (fromEnum . generalCategory))
  print (map digitToInt "09afAF", map intToDigit [0, 9, 10, 15], chr 955, words "a\160b\x2003\&c\n")
  print (lex " foo' bar", lex "<= 1", lex "12+", lex "\"a b\" c", readLitChar "\\nx", lexLitChar "\\DELx")
  putStr (unlines [unwords ["a", "b"], showLitChar '\n' "", showString "x" "y", showParen True (showChar 'z') ""])
