-- Ending the program. That throws an ExitCode, so handlers and `finally` see it.
module System.Exit (ExitCode (..), exitWith, exitSuccess, exitFailure, die) where

import Base
import Control.Internal.Exception

data ExitCode = ExitSuccess | ExitFailure Int deriving (Eq, Ord, Show, Read)

_exit :: Int -> () -> IO ()

instance Exception ExitCode where
  _report ExitSuccess = Effect' (_exit 0)
  _report (ExitFailure status) = Effect' (_exit status)

exitWith :: ExitCode -> IO a
exitWith (ExitFailure 0) = ioError (IOError' 8 "exitWith" "ExitFailure 0" [])
exitWith code = throwIO code

exitSuccess, exitFailure :: IO a
exitSuccess = exitWith ExitSuccess
exitFailure = exitWith (ExitFailure 1)

die :: String -> IO a
die message = Write' 2 (message ++ "\n") >> exitFailure
