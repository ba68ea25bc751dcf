-- What every module sees unless it says otherwise.
module Prelude
  ( -- Types
    Bool (..), Maybe (..), Either (..), Ordering (..), Char, String, Int, Integer, Word, Float, Double, Rational
  , IO, FilePath, IOError, ShowS, ReadS
    -- Classes
  , Eq (..), Ord (..), Enum (..), Bounded (..), Show (..), Read (..)
  , Num ((+), (-), (*), negate, abs, signum, fromInteger), Real (toRational)
  , Integral (quot, rem, div, mod, quotRem, divMod, toInteger), Fractional ((/), recip, fromRational)
  , Floating (pi, exp, log, sqrt, (**), logBase, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh)
  , RealFrac (..), RealFloat (..)
  , Semigroup ((<>)), Monoid (..), Functor (..), Applicative (pure, (<*>), (*>), (<*)), Monad (..), MonadFail (..)
  , Foldable (foldMap, foldr, foldl, foldr1, foldl1, null, length, elem, maximum, minimum, sum, product)
  , Traversable (traverse, sequenceA, mapM, sequence)
    -- Functions and errors
  , id, const, (.), flip, ($), ($!), seq, until, asTypeOf, error, errorWithoutStackTrace, undefined
  , (&&), (||), not, otherwise, maybe, either, fst, snd, curry, uncurry
    -- Numbers
  , subtract, even, odd, gcd, lcm, (^), (^^), fromIntegral, realToFrac
    -- Monads and folds
  , (<$>), (=<<), mapM_, sequence_, and, or, any, all, concat, concatMap, notElem
    -- Lists
  , map, (++), filter, head, last, tail, init, (!!), reverse, lookup, scanl, scanl1, scanr, scanr1
  , iterate, repeat, replicate, cycle, take, drop, takeWhile, dropWhile, span, break, splitAt
  , zip, zip3, zipWith, zipWith3, unzip, unzip3, lines, words, unlines, unwords
    -- Text
  , shows, showChar, showString, showParen, reads, readParen, read, lex
    -- Input and output
  , putChar, putStr, putStrLn, print, getChar, getLine, getContents, interact
  , readFile, writeFile, appendFile, readIO, readLn, ioError, userError
  ) where

import Base
