-- Showing and reading numbers in other bases and notations.
module Numeric
  ( showSigned, showIntAtBase, showInt, showHex, showOct
  , showEFloat, showFFloat, showGFloat, showFFloatAlt, showGFloatAlt, showFloat, showHFloat, floatToDigits
  , readSigned, readInt, readDec, readOct, readHex, readFloat, lexDigits, fromRat, Floating (..)
  ) where

import Base
import Data.Char (intToDigit)

showSigned :: Real a => (a -> ShowS) -> Int -> a -> ShowS
showSigned unsigned context x = if x < 0 then showParen (context > 6) (showChar '-' . unsigned (-x)) else unsigned x

showIntAtBase :: (Integral a, Show a) => a -> (Int -> Char) -> a -> ShowS
showIntAtBase base digit n rest
  | base <= 1 = errorWithoutStackTrace ("Numeric.showIntAtBase: applied to unsupported base " ++ show base)
  | n < 0 = errorWithoutStackTrace ("Numeric.showIntAtBase: applied to negative number " ++ show n)
  | otherwise = onto n rest
  where
    onto m done = case quotRem m base of
      (q, r) -> let more = digit (fromIntegral r) : done in if q == 0 then more else onto q more

showInt :: Integral a => a -> ShowS
showInt n rest
  | n < 0 = errorWithoutStackTrace "Numeric.showInt: can't show negative numbers"
  | otherwise = shows (toInteger n) rest

showHex, showOct :: (Integral a, Show a) => a -> ShowS
showHex = showIntAtBase 16 intToDigit
showOct = showIntAtBase 8 intToDigit

-- Floating point

showFloat :: RealFloat a => a -> ShowS
showFloat = showGFloat Nothing

showEFloat, showFFloat, showGFloat, showFFloatAlt, showGFloatAlt :: RealFloat a => Maybe Int -> a -> ShowS
showEFloat places = showDigits (scientific places)
showFFloat places = showDigits (fixed "" places)
showGFloat places = showDigits (general "" places)
showFFloatAlt places = showDigits (fixed "." places)
showGFloatAlt places = showDigits (general "." places)

-- The digits d1, d2, ... and the exponent e of the number 0.d1d2... * 10^e.
type Digits = ([Int], Int)

showDigits :: RealFloat a => (Digits -> String) -> a -> ShowS
showDigits notation = showFinite (notation . floatToDigits 10)

showFinite :: RealFloat a => (a -> String) -> a -> ShowS
showFinite unsigned x rest
  | isNaN x = "NaN" ++ rest
  | x < 0 || isNegativeZero x = '-' : showFinite unsigned (negate x) rest
  | isInfinite x = "Infinity" ++ rest
  | otherwise = unsigned x ++ rest

-- `lone` is what stands for the point when no digits follow it.
general, fixed :: String -> Maybe Int -> Digits -> String
general lone places digits@(_, e) = if e < 0 || e > 7 then scientific places digits else fixed lone places digits
fixed lone places (digits, e) = pointed lone (map intToDigit whole) (map intToDigit part)
  where
    count = maybe (max 1 (length digits - e)) (max 0) places
    kept = rounded (max 1 e + count) (replicate (1 - e) 0 ++ digits)
    (whole, part) = splitAt (length kept - count) kept

scientific :: Maybe Int -> Digits -> String
scientific places (digits, e) = pointed "" (take 1 kept) (take count (drop 1 kept)) ++ 'e' : show power
  where
    count = maybe (max 1 (length digits - 1)) (max 0) places
    kept = map intToDigit (rounded (count + 1) digits)
    power = if digits == [0] then 0 else e - 1 + length kept - (count + 1)

pointed :: String -> String -> String -> String
pointed lone whole part = whole ++ if null part then lone else '.' : part

-- So many digits, or one more if rounding carries out of the first. An exact half goes to the even neighbour.
rounded :: Int -> [Int] -> [Int]
rounded count digits = if isUp then reverse (increased (reverse kept)) else kept
  where
    kept = take count (digits ++ repeat 0)
    isUp = case drop count digits of
      5 : more | all (== 0) more -> odd (last kept)
      next : _ -> next >= 5
      [] -> False
    increased [] = [1]
    increased (d : ds) = if d == 9 then 0 : increased ds else d + 1 : ds

-- The fewest digits that lie strictly nearer to x than to its neighbours, by the method of Steele and White.
floatToDigits :: RealFloat a => Integer -> a -> ([Int], Int)
floatToDigits base x
  | x == 0 = ([0], 0)
  | base == 10 && floatDigits x == 53 = _shortestDigits (realToFrac x :: Double)
  | base == 10 && floatDigits x == 24 = _shortestDigits (realToFrac x :: Float)
  | otherwise = (generate (value / unit) (below / unit) (above / unit), power)
  where
    value = toRational x
    radix = fromInteger (floatRadix x)
    lowest = fst (floatRange x)
    above = radix ^^ (max lowest (exponent x) - floatDigits x) / 2
    below = if value == radix ^^ (exponent x - 1) && exponent x > lowest then above / radix else above
    b = fromInteger base :: Rational
    power = until (\k -> value + above <= b ^^ k) (+ 1) (until (\k -> b ^^ k < value) (subtract 16) 0)
    unit = b ^^ power
    generate left down up = case properFraction (left * b) of
      (d, part)
        | isLow && (not isHigh || part < 1 / 2) -> [d]
        | isHigh -> [d + 1]
        | otherwise -> d : generate part (down * b) (up * b)
        where
          isLow = part < down * b
          isHigh = part + up * b > 1

showHFloat :: RealFloat a => a -> ShowS
showHFloat = showFinite $ \x -> case decodeFloat x of
  (0, _) -> "0x0p+0"
  (m, e) ->
    let size = floatDigits x - 1
        digits = drop 1 (showHex (_shiftLeft m (negate size `mod` 4)) "")
     in pointed "" "0x1" (reverse (dropWhile (== '0') (reverse digits))) ++ 'p' : show (e + size)

fromRat :: RealFloat a => Rational -> a
fromRat = fromRational

-- Reading

readSigned :: Real a => ReadS a -> ReadS a
readSigned unsigned = readParen False $ \text ->
  token text ++ [(negate n, rest) | ("-", after) <- lex text, (n, rest) <- token after]
  where
    token text = [(n, rest) | (digits, rest) <- lex text, (n, "") <- unsigned digits]

readInt :: Num a => a -> (Char -> Bool) -> (Char -> Int) -> ReadS a
readInt base belongs value text =
  [(foldl' (\n c -> n * base + fromIntegral (value c)) 0 digits, rest) | (digits@(_ : _), rest) <- [span belongs text]]

readDec, readOct, readHex :: (Eq a, Num a) => ReadS a
readDec = readInt 10 isDigit digitToInt
readOct = readInt 8 isOctDigit digitToInt
readHex = readInt 16 isHexDigit digitToInt

readFloat :: RealFrac a => ReadS a
readFloat text =
  [(fromRational (fromInteger m * maybe 1 (10 ^^) e), rest) | (m, e, _, rest) <- _numeral (dropWhile isSpace text)]

lexDigits :: ReadS String
lexDigits text = [found | found@(_ : _, _) <- [span isDigit text]]
