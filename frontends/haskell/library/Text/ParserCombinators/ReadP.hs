-- Parsers that try all alternatives side by side, a character at a time. So the shortest parses come first.
module Text.ParserCombinators.ReadP
  ( ReadP, ReadS, readP_to_S, readS_to_P, get, look, (+++), (<++), gather, pfail, eof, satisfy, char, string
  , munch, munch1, skipSpaces, choice, count, between, option, optional, many, many1, skipMany, skipMany1
  , sepBy, sepBy1, endBy, endBy1, chainr, chainl, chainl1, chainr1, manyTill
  ) where

import Base
import Control.Applicative (Alternative (empty, (<|>)))
import Control.Monad (MonadPlus, ap, replicateM, void)

infixr 5 +++, <++

-- What a parser does next. The type of its final results is known only to the function that runs it.
data Step = Take (Char -> Step) | Peek (String -> Step) | Give Opaque' Step | Stop

newtype ReadP a = ReadP ((a -> Step) -> Step)

instance Functor ReadP where
  fmap f (ReadP p) = ReadP (\next -> p (next . f))

instance Applicative ReadP where
  pure x = ReadP (\next -> next x)
  (<*>) = ap

instance Monad ReadP where
  ReadP p >>= f = ReadP (\next -> p (\x -> case f x of ReadP q -> q next))

instance MonadFail ReadP where
  fail _ = pfail

instance Alternative ReadP where
  empty = pfail
  (<|>) = (+++)

instance MonadPlus ReadP

both :: Step -> Step -> Step
both (Give x more) other = Give x (both more other)
both one (Give x more) = Give x (both one more)
both Stop other = other
both one Stop = one
both (Take f) (Take g) = Take (\c -> both (f c) (g c))
both one other = Peek (\text -> both (seeing text one) (seeing text other))
  where
    seeing text (Peek f) = f text
    seeing _ step = step

-- Each result with the number of characters that it took, and the rest.
parses :: ReadP a -> String -> [(a, Int, String)]
parses (ReadP p) whole = go (p (\x -> Give (_coerce x) Stop)) 0 whole
  where
    go (Take f) !taken (c : rest) = go (f c) (taken + 1) rest
    go (Peek f) taken text = go (f text) taken text
    go (Give x more) taken text = (_coerce x, taken, text) : go more taken text
    go _ _ _ = []

readP_to_S :: ReadP a -> ReadS a
readP_to_S p text = [(x, rest) | (x, _, rest) <- parses p text]

readS_to_P :: ReadS a -> ReadP a
readS_to_P reader = look >>= \text -> choice [x <$ skip (length text - length rest) | (x, rest) <- reader text]

skip :: Int -> ReadP ()
skip n = if n <= 0 then return () else get >> skip (n - 1)

get :: ReadP Char
get = ReadP Take

look :: ReadP String
look = ReadP Peek

pfail :: ReadP a
pfail = ReadP (\_ -> Stop)

(+++), (<++) :: ReadP a -> ReadP a -> ReadP a
ReadP p +++ ReadP q = ReadP (\next -> both (p next) (q next))
p <++ q = look >>= \text -> case parses p text of
  [] -> q
  found -> replay 0 found
  where
    replay _ [] = pfail
    replay done ((x, taken, _) : more) = skip (taken - done) >> (return x +++ replay taken more)

gather :: ReadP a -> ReadP (String, a)
gather (ReadP p) = ReadP (\next -> follow next [] (p (\x -> Give (_coerce x) Stop)))
  where
    follow next taken step = case step of
      Take f -> Take (\c -> follow next (c : taken) (f c))
      Peek f -> Peek (follow next taken . f)
      Give x more -> both (next (reverse taken, _coerce x)) (follow next taken more)
      Stop -> Stop

eof, skipSpaces :: ReadP ()
eof = look >>= \text -> if null text then return () else pfail
skipSpaces = void (munch isSpace)

satisfy :: (Char -> Bool) -> ReadP Char
satisfy fits = get >>= \c -> if fits c then return c else pfail

char :: Char -> ReadP Char
char c = satisfy (== c)

string :: String -> ReadP String
string text = text <$ mapM_ char text

munch, munch1 :: (Char -> Bool) -> ReadP String
munch fits = look >>= \text -> let front = takeWhile fits text in front <$ skip (length front)
munch1 fits = (:) <$> satisfy fits <*> munch fits

choice :: [ReadP a] -> ReadP a
choice parsers = foldr (+++) pfail parsers

count :: Int -> ReadP a -> ReadP [a]
count n p = replicateM n p

between :: ReadP open -> ReadP close -> ReadP a -> ReadP a
between open close p = open *> p <* close

option :: a -> ReadP a -> ReadP a
option x p = p +++ return x

optional, skipMany, skipMany1 :: ReadP a -> ReadP ()
optional p = option () (void p)
skipMany p = void (many p)
skipMany1 p = p >> skipMany p

-- The results are collected in reverse, so that stopping after each costs nothing until that parse is used.
many, many1 :: ReadP a -> ReadP [a]
many p = after []
  where after done = return (reverse done) +++ (p >>= \x -> after (x : done))
many1 p = (:) <$> p <*> many p

sepBy, sepBy1, endBy, endBy1 :: ReadP a -> ReadP separator -> ReadP [a]
sepBy p separator = option [] (sepBy1 p separator)
sepBy1 p separator = (:) <$> p <*> many (separator >> p)
endBy p separator = many (p <* separator)
endBy1 p separator = many1 (p <* separator)

chainr, chainl :: ReadP a -> ReadP (a -> a -> a) -> a -> ReadP a
chainr p operator x = option x (chainr1 p operator)
chainl p operator x = option x (chainl1 p operator)

chainr1, chainl1 :: ReadP a -> ReadP (a -> a -> a) -> ReadP a
chainr1 p operator = p >>= \x -> option x (operator >>= \f -> fmap (f x) (chainr1 p operator))
chainl1 p operator = p >>= after
  where after x = option x (operator >>= \f -> p >>= after . f x)

manyTill :: ReadP a -> ReadP end -> ReadP [a]
manyTill p end = ([] <$ end) <++ (p >>= \x -> fmap (x :) (manyTill p end))
