-- Formatting in the manner of C, with the directives of GHC's printf.
module Text.Printf (printf, hPrintf, PrintfType, HPrintfType, PrintfArg, IsChar (..)) where

import Base
import Data.Char
import Data.Int
import Data.Word
import Numeric
import System.IO (Handle, hPutStr)

printf :: PrintfType r => String -> r
printf format = collect format []

hPrintf :: HPrintfType r => Handle -> String -> r
hPrintf handle format = collectFor handle format []

-- The type of the result says how many arguments follow. They are gathered in reverse.
class PrintfType r where
  collect :: String -> [Argument] -> r

instance IsChar c => PrintfType [c] where
  collect format arguments = map fromChar (formatted format (reverse arguments))

instance PrintfType (IO a) where
  collect format arguments = anyResult (putStr (formatted format (reverse arguments)))

instance (PrintfArg a, PrintfType r) => PrintfType (a -> r) where
  collect format arguments x = collect format (argument x : arguments)

class HPrintfType r where
  collectFor :: Handle -> String -> [Argument] -> r

instance HPrintfType (IO a) where
  collectFor handle format arguments = anyResult (hPutStr handle (formatted format (reverse arguments)))

instance (PrintfArg a, HPrintfType r) => HPrintfType (a -> r) where
  collectFor handle format arguments x = collectFor handle format (argument x : arguments)

-- GHC makes the action's result (), by an equality of types that this language cannot state.
anyResult :: IO () -> IO a
anyResult = _coerce

class IsChar c where
  toChar :: c -> Char
  fromChar :: Char -> c

instance IsChar Char where
  toChar c = c
  fromChar c = c

data Argument
  = Whole (Maybe Int) Integer -- with its type's number of bits, if it has a limit
  | Fraction (Char -> Bool -> Maybe Int -> String) -- given the letter, the `#` flag and the precision
  | Letter Char
  | Text String

class PrintfArg a where
  argument :: a -> Argument

instance PrintfArg Char where argument = Letter
instance IsChar c => PrintfArg [c] where argument = Text . map toChar
instance PrintfArg Double where argument = Fraction . real
instance PrintfArg Float where argument = Fraction . real
instance PrintfArg Integer where argument = Whole Nothing
instance PrintfArg Int where argument = sized 64
instance PrintfArg Int8 where argument = sized 8
instance PrintfArg Int16 where argument = sized 16
instance PrintfArg Int32 where argument = sized 32
instance PrintfArg Int64 where argument = sized 64
instance PrintfArg Word where argument = sized 64
instance PrintfArg Word8 where argument = sized 8
instance PrintfArg Word16 where argument = sized 16
instance PrintfArg Word32 where argument = sized 32
instance PrintfArg Word64 where argument = sized 64

sized :: Integral a => Int -> a -> Argument
sized bits n = Whole (Just bits) (toInteger n)

real :: RealFloat a => a -> Char -> Bool -> Maybe Int -> String
real x letter isAlternate places = case letter of
  'e' -> showEFloat places x ""
  'f' -> (if isAlternate then showFFloatAlt else showFFloat) places x ""
  _ -> (if isAlternate then showGFloatAlt else showGFloat) places x ""

-- Formats

failure :: String -> a
failure message = errorWithoutStackTrace ("printf: " ++ message)

formatted :: String -> [Argument] -> String
formatted [] arguments = if null arguments then [] else failure "formatting string ended prematurely"
formatted ('%' : '%' : format) arguments = '%' : formatted format arguments
formatted ('%' : format) arguments = directive format arguments
formatted (c : format) arguments = c : formatted format arguments

-- What follows a percent sign: flags, a width, a precision, a size and a letter.
directive :: String -> [Argument] -> String
directive format arguments = case (afterPrecision, others) of
  (_, []) -> failure "argument list ended prematurely"
  (text, first : rest) -> case resized text first of
    ([], _) -> failure "formatting string ended prematurely"
    (letter : more, x) -> field flags width precision letter x ++ formatted more rest
  where
    (flags, afterFlags) = span (`elem` "-+ 0#") format
    (width, afterWidth, remaining) = number afterFlags arguments
    (precision, afterPrecision, others) = case afterWidth of
      '.' : text | (n, after, rest) <- number text remaining -> (Just n, after, rest)
      _ -> (Nothing, afterWidth, remaining)

number :: String -> [Argument] -> (Int, String, [Argument])
number ('*' : text) (first : rest) = (read (field "" 0 Nothing 'd' first), text, rest)
number ('*' : _) [] = failure "argument list ended prematurely"
number text arguments = case readDec text of
  [(n, rest)] -> (n, rest, arguments)
  _ -> (0, text, arguments)

resized :: String -> Argument -> (String, Argument)
resized text (Whole _ n) | found : _ <- choices = found
  where
    choices = [(drop (length mark) text, Whole (Just bits) n) | (mark, bits) <- marks, take (length mark) text == mark]
    marks = [("hh", 8), ("h", 16), ("ll", 64), ("l", 32), ("L", 64)]
resized text x = (text, x)

field :: String -> Int -> Maybe Int -> Char -> Argument -> String
field flags width precision letter x = case x of
  Text text | letter `elem` "sv" -> padded True "" (maybe id take precision text)
  Letter c | letter `elem` "cv" -> padded True "" [c]
  Letter c -> whole Nothing (toInteger (ord c))
  Whole bits n -> whole bits n
  Fraction render | letter `elem` "eEfFgGv" -> signed True (cased (render (toLower letter) (has '#') precision))
  _ -> refused
  where
    has flag = flag `elem` flags
    refused = failure ("bad formatting char " ++ show letter)
    cased text = if isUpper letter then map toUpper text else text

    whole bits n
      | letter `elem` "div" = signed (null precision) (['-' | n < 0] ++ atLeast (show (abs n)))
      | letter == 'c', _between 0 0x10FFFF n = padded True "" [chr (fromInteger n)]
      | letter == 'c' = failure "illegal char conversion"
      | Just (base, mark) <- lookup letter bases =
          let digits = atLeast (showIntAtBase base intToDigit (unsigned bits n) "")
              isMarked = has '#' && n /= 0 && (letter /= 'o' || take 1 digits /= "0")
           in padded (null precision) (if isMarked then mark else "") (cased digits)
      | otherwise = refused
    bases = [('u', (10, "")), ('x', (16, "0x")), ('X', (16, "0X")), ('o', (8, "0")), ('b', (2, "0b"))]

    unsigned :: Maybe Int -> Integer -> Integer
    unsigned bits n
      | n >= 0 = n
      | Just size <- bits, n + 2 ^ size >= 0 = n + 2 ^ size
      | otherwise = failure "bad argument"

    atLeast digits = case precision of
      Just 0 | digits == "0" -> ""
      Just count -> replicate (count - length digits) '0' ++ digits
      Nothing -> digits

    signed allowsZeros ('-' : digits) = padded allowsZeros "-" digits
    signed allowsZeros digits = padded allowsZeros (take 1 (filter has "+ ")) digits

    padded allowsZeros prefix body
      | width == 0 = prefix ++ body
      | has '-' || width < 0 = prefix ++ body ++ filling ' '
      | has '0' && allowsZeros = prefix ++ filling '0' ++ body
      | otherwise = filling ' ' ++ prefix ++ body
      where
        filling = replicate (abs width - length prefix - length body)
