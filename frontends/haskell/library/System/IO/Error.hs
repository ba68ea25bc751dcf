-- Making, catching and taking apart IOErrors.
module System.IO.Error
  ( IOError, IOErrorType, userError, mkIOError, annotateIOError, ioError, catchIOError, tryIOError, modifyIOError
  , isAlreadyExistsError, isDoesNotExistError, isAlreadyInUseError, isFullError
  , isEOFError, isIllegalOperation, isPermissionError, isUserError
  , alreadyExistsErrorType, doesNotExistErrorType, alreadyInUseErrorType, fullErrorType
  , eofErrorType, illegalOperationErrorType, permissionErrorType, userErrorType
  , ioeGetErrorType, ioeGetLocation, ioeGetErrorString, ioeGetFileName
  , ioeSetErrorType, ioeSetLocation, ioeSetErrorString, ioeSetFileName
  ) where

import Base
import Data.Maybe (listToMaybe, maybeToList)
import System.IO (Handle)

-- A place in `_ioErrorTypes`.
newtype IOErrorType = IOErrorType Int deriving (Eq, Ord)

instance Show IOErrorType where
  show (IOErrorType kind) = _ioErrorTypes !! kind

alreadyExistsErrorType, doesNotExistErrorType, alreadyInUseErrorType, fullErrorType :: IOErrorType
eofErrorType, illegalOperationErrorType, permissionErrorType, userErrorType :: IOErrorType
alreadyExistsErrorType = IOErrorType 0
doesNotExistErrorType = IOErrorType 1
alreadyInUseErrorType = IOErrorType 2
fullErrorType = IOErrorType 3
eofErrorType = IOErrorType 4
illegalOperationErrorType = IOErrorType 5
permissionErrorType = IOErrorType 6
userErrorType = IOErrorType 7

isAlreadyExistsError, isDoesNotExistError, isAlreadyInUseError, isFullError :: IOError -> Bool
isEOFError, isIllegalOperation, isPermissionError, isUserError :: IOError -> Bool
isAlreadyExistsError problem = ioeGetErrorType problem == alreadyExistsErrorType
isDoesNotExistError problem = ioeGetErrorType problem == doesNotExistErrorType
isAlreadyInUseError problem = ioeGetErrorType problem == alreadyInUseErrorType
isFullError problem = ioeGetErrorType problem == fullErrorType
isEOFError problem = ioeGetErrorType problem == eofErrorType
isIllegalOperation problem = ioeGetErrorType problem == illegalOperationErrorType
isPermissionError problem = ioeGetErrorType problem == permissionErrorType
isUserError problem = ioeGetErrorType problem == userErrorType

mkIOError :: IOErrorType -> String -> Maybe Handle -> Maybe FilePath -> IOError
mkIOError (IOErrorType kind) location handle path = annotateIOError (IOError' kind "" "" []) location handle path

annotateIOError :: IOError -> String -> Maybe Handle -> Maybe FilePath -> IOError
annotateIOError (IOError' kind _ description files) location handle path =
  IOError' kind location description (take 1 (maybeToList path ++ files ++ map show (maybeToList handle)))

tryIOError :: IO a -> IO (Either IOError a)
tryIOError action = catchIOError (fmap Right action) (return . Left)

modifyIOError :: (IOError -> IOError) -> IO a -> IO a
modifyIOError change action = catchIOError action (ioError . change)

ioeGetErrorType :: IOError -> IOErrorType
ioeGetErrorType (IOError' kind _ _ _) = IOErrorType kind

ioeGetLocation, ioeGetErrorString :: IOError -> String
ioeGetLocation (IOError' _ location _ _) = location
ioeGetErrorString problem@(IOError' _ _ description _) =
  if isUserError problem then description else show (ioeGetErrorType problem)

ioeGetFileName :: IOError -> Maybe FilePath
ioeGetFileName (IOError' _ _ _ files) = listToMaybe files

ioeSetErrorType :: IOError -> IOErrorType -> IOError
ioeSetErrorType (IOError' _ location description files) (IOErrorType kind) = IOError' kind location description files

ioeSetLocation, ioeSetErrorString, ioeSetFileName :: IOError -> String -> IOError
ioeSetLocation (IOError' kind _ description files) location = IOError' kind location description files
ioeSetErrorString (IOError' kind location _ files) description = IOError' kind location description files
ioeSetFileName (IOError' kind location description _) path = IOError' kind location description [path]
