-- Throwing and catching exceptions. A failure of pure code becomes one when a handler gets it.
module Control.Exception
  ( Exception (toException, fromException, displayException), SomeException (..), IOException
  , ErrorCall (..), ArithException (..), ArrayException (..), AssertionFailed (..), PatternMatchFail (..)
  , NonTermination (..), Handler (..), catches
  , throw, throwIO, ioError, evaluate, assert, catch, catchJust, handle, handleJust, try, tryJust
  , bracket, bracket_, bracketOnError, finally, onException
  ) where

import Base
import Control.Internal.Exception

newtype ErrorCall = ErrorCall String deriving (Eq, Ord)
newtype AssertionFailed = AssertionFailed String
newtype PatternMatchFail = PatternMatchFail String
data NonTermination = NonTermination
data ArrayException = IndexOutOfBounds String | UndefinedElement String deriving (Eq, Ord)
data ArithException = Overflow | Underflow | LossOfPrecision | DivideByZero | Denormal | RatioZeroDenominator
  deriving (Eq, Ord)

instance Show ErrorCall where
  show (ErrorCall message) = message

instance Show AssertionFailed where
  show (AssertionFailed message) = message

instance Show PatternMatchFail where
  show (PatternMatchFail message) = message

instance Show NonTermination where
  show NonTermination = "<<loop>>"

instance Show ArrayException where
  show (IndexOutOfBounds detail) = "array index out of range" ++ detailed detail
  show (UndefinedElement detail) = "undefined array element" ++ detailed detail

detailed :: String -> String
detailed detail = if null detail then "" else ": " ++ detail

instance Show ArithException where
  show Overflow = "arithmetic overflow"
  show Underflow = "arithmetic underflow"
  show LossOfPrecision = "loss of precision"
  show DivideByZero = "divide by zero"
  show Denormal = "denormal"
  show RatioZeroDenominator = "Ratio has zero denominator"

instance Exception ErrorCall
instance Exception AssertionFailed
instance Exception PatternMatchFail
instance Exception NonTermination
instance Exception ArrayException
instance Exception ArithException

instance Exception IOException where
  _throw problem _ = _raiseIOError problem

-- The exception for a failure. Thrown again, it fails exactly as before.
caught :: Fault' -> String -> Opaque' -> SomeException
caught fault message value = case fault of
  Thrown' -> snd (_coerce value :: (IO (), SomeException))
  System' -> toException (_raisedIOError value)
  DivideByZero' -> like DivideByZero ""
  Overflow' -> like Overflow ""
  ZeroDenominator' -> like RatioZeroDenominator ""
  NoMatch' | isUndefined message -> like (ErrorCall "Prelude.undefined") ""
  NoMatch' -> like (PatternMatchFail message) ""
  Loop' -> like NonTermination ""
  Other' -> like (ErrorCall message) ""
  Error' -> case _coerce value of (place, text) -> like (ErrorCall text) (callStack place)
  where
    like :: Exception e => e -> String -> SomeException
    like e more = SomeException (AnException (_instanceName e) (_coerce e) shown (shown 0 "") again)
      where shown context rest = showsPrec context e (more ++ rest)

    again :: () -> Opaque'
    again _ = _fail value fault message

-- A program's own `undefined` fails as a match does, with its place and these words.
isUndefined :: String -> Bool
isUndefined message = any (== ": 'undefined' was evaluated") (scanr (:) "" message)

-- From a place such as "a.hs:3:5: ".
callStack :: String -> String
callStack "" = ""
callStack place =
  "\nCallStack (from HasCallStack):\n  error, called at " ++ take (length place - 2) place ++ " in main:Main"

evaluate :: a -> IO a
evaluate x = Effect' (\_ -> x `seq` Return' x)

assert :: Bool -> a -> a
assert holds x = if holds then x else throw (AssertionFailed "Assertion failed")

catch :: Exception e => IO a -> (e -> IO a) -> IO a
catch action handler = catchJust Just action handler

catchJust :: Exception e => (e -> Maybe b) -> IO a -> (b -> IO a) -> IO a
catchJust select action handler = _catch action $ \fault message value ->
  maybe (_fail value fault message) handler (fromException (caught fault message value) >>= select)

newtype Handler a = Handler (SomeException -> Maybe (IO a))

instance Functor Handler where
  fmap f (Handler select) = Handler (fmap (fmap f) . select)

-- What a program's expression `Handler` means; see names/expressions.c.
_makeHandler :: Exception e => (e -> IO a) -> Handler a
_makeHandler handler = Handler (fmap handler . fromException)

catches :: IO a -> [Handler a] -> IO a
catches action handlers = catchJust (\e -> foldr (choose e) Nothing handlers) action id
  where choose e (Handler select) later = maybe later Just (select e)

handle :: Exception e => (e -> IO a) -> IO a -> IO a
handle handler action = catch action handler

handleJust :: Exception e => (e -> Maybe b) -> (b -> IO a) -> IO a -> IO a
handleJust select handler action = catchJust select action handler

try :: Exception e => IO a -> IO (Either e a)
try action = tryJust Just action

tryJust :: Exception e => (e -> Maybe b) -> IO a -> IO (Either b a)
tryJust select action = catchJust select (fmap Right action) (return . Left)

onException, finally :: IO a -> IO b -> IO a
onException action cleanup = _onFailure action cleanup
finally action cleanup = _onFailure action cleanup <* cleanup

bracket, bracketOnError :: IO a -> (a -> IO b) -> (a -> IO c) -> IO c
bracket acquire release use = acquire >>= \resource -> use resource `finally` release resource
bracketOnError acquire release use = acquire >>= \resource -> use resource `onException` release resource

bracket_ :: IO a -> IO b -> IO c -> IO c
bracket_ before after action = before >> (action `finally` after)
