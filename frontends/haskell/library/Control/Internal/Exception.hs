-- The class of exceptions, with the methods that a program does not see.
module Control.Internal.Exception where

import Base

class Show e => Exception e where
  toException :: e -> SomeException
  fromException :: SomeException -> Maybe e
  displayException :: e -> String
  toException e = _wrap e
  fromException (SomeException (AnException name value _ _ _)) =
    case _coerce value of e -> if name == _instanceName e then Just e else Nothing
  displayException e = show e

  -- Not `toException`, which an instance may define by the constructor.
  _wrap :: e -> SomeException
  _wrap e = SomeException (AnException (_instanceName e) (_coerce e) (`showsPrec` e) (displayException e) (_throw e))

  -- The translator gives each instance its own, which does not look at the argument.
  _instanceName :: e -> String

  -- Fails with this exception. Those that the machine raises too fail as it would.
  _throw :: e -> () -> Opaque'
  _throw e _ = _fail (_report e, toException e) Thrown' (_text "an exception was thrown")

  -- What is done if nothing catches it.
  _report :: e -> IO ()
  _report e = errorWithoutStackTrace (show e)

-- What a pattern `SomeException e` finds: the name of the instance, the value, and the methods applied to it.
data AnException = AnException String Opaque' (Int -> ShowS) String (() -> Opaque')

data SomeException = SomeException AnException

-- What a program's expression `SomeException` means; see names/expressions.c.
_makeSomeException :: Exception e => e -> SomeException
_makeSomeException e = _wrap e

instance Show AnException where
  showsPrec context (AnException _ _ shown _ _) = shown context

instance Exception AnException where
  _wrap e = SomeException e
  fromException (SomeException e) = Just e
  displayException (AnException _ _ _ text _) = text

instance Show SomeException where
  showsPrec context (SomeException e) = showsPrec context e

instance Exception SomeException where
  toException e = e
  fromException e = Just e
  displayException (SomeException e) = displayException e

throw :: Exception e => e -> a
throw e = case toException e of SomeException (AnException _ _ _ _ raise) -> _coerce (raise ())

throwIO :: Exception e => e -> IO a
throwIO e = Effect' (\_ -> throw e)
