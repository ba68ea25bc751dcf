-- Raising errors, and IOErrors. Control.Exception builds its classes on these.

-- The kind of a failure, in the order of FaultKind in strategies/machine/machine.h. A failure also has a message and a
-- value. That is the place and the text for Error', the parts of the IOError for System', and for Thrown' the action
-- that reports the exception and the exception itself.
data Fault'
  = Other' | DivideByZero' | Overflow' | ZeroDenominator' | NoMatch' | Loop' | Error' | System' | Thrown'

-- A value of a type that is not told, since there are no existential types.
data Opaque'

_fail :: a -> Fault' -> String -> b -- the message is evaluated in full

-- A string with all its cells and characters evaluated, as a host function needs it.
_text :: String -> String
_text string = copy [] (reverse string)
  where
    copy :: String -> String -> String
    copy done [] = done
    copy done (c : cs) = let more = _strictlyOnto done c in more `seq` copy more cs

error, errorWithoutStackTrace :: String -> a
error message = _errorAt "" message
errorWithoutStackTrace message = _errorAt "" message

undefined :: a
undefined = errorWithoutStackTrace "Prelude.undefined"

-- A program's own use of `error` becomes this, with its place.
_errorAt :: String -> String -> a
_errorAt place message = let text = _text message in text `seq` _fail (place, text) Error' (_text (place ++ text))

_divideByZero, _overflow, _ratioZeroDenominator :: () -> a
_divideByZero none = _fail none DivideByZero' (_text "divide by zero")
_overflow none = _fail none Overflow' (_text "arithmetic overflow")
_ratioZeroDenominator none = _fail none ZeroDenominator' (_text "Ratio has zero denominator")

-- IOErrors

type IOError = IOException

-- Its type, the operation, a description, and the name of the file if there is one.
data IOException = IOError' Int String String [FilePath] deriving (Eq)

-- The types, in the order of HS_STREAM_ERRORS in runtime/streams.h.
_ioErrorTypes :: [String]
_ioErrorTypes =
  [ "already exists", "does not exist", "resource busy", "resource exhausted", "end of file", "illegal operation"
  , "permission denied", "user error", "invalid argument", "inappropriate type", "resource vanished", "failed" ]

instance Show IOException where
  showsPrec _ (IOError' kind location description files) rest =
    concatMap (++ ": ") (files ++ [location | not (null location)]) ++ _ioErrorTypes !! kind ++ described
    where described = if null description then rest else " (" ++ description ++ ')' : rest

userError :: String -> IOError
userError description = IOError' 7 "" description []

ioError :: IOError -> IO a
ioError problem = Effect' (\_ -> _raiseIOError problem)

_raiseIOError :: IOError -> a
_raiseIOError problem@(IOError' kind location description files) =
  _fail (kind, location, description, files) System' (_text (show problem))

_raisedIOError :: Opaque' -> IOError
_raisedIOError value = case _coerce value of
  (kind, location, description, files) -> IOError' kind location description files

catchIOError :: IO a -> (IOError -> IO a) -> IO a
catchIOError action handler = _catch action $ \fault message value -> case fault of
  System' -> handler (_raisedIOError value)
  _ -> _fail value fault message

-- Performs the second action if the first one fails, and then fails likewise.
_onFailure :: IO a -> IO b -> IO a
_onFailure action cleanup = _catch action $ \fault message value -> cleanup >> Effect' (\_ -> _fail value fault message)

_catch :: IO a -> (Fault' -> String -> Opaque' -> IO a) -> IO a
_catch action handler = Catch' action (\kind message value -> handler (_like Other' kind) message value)
