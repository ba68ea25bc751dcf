-- The program's arguments and environment.
module System.Environment (getArgs, getProgName, getEnv, lookupEnv, getEnvironment) where

import Base

_getArgs, _getEnvironment :: () -> IO [String]
_getProgName :: () -> IO String

getArgs :: IO [String]
getArgs = Effect' _getArgs

getProgName :: IO String
getProgName = Effect' _getProgName

getEnvironment :: IO [(String, String)]
getEnvironment = fmap (map (fmap (drop 1) . break (== '='))) (Effect' _getEnvironment)

lookupEnv :: String -> IO (Maybe String)
lookupEnv name = fmap (lookup name) getEnvironment

getEnv :: String -> IO String
getEnv name = lookupEnv name >>= maybe (ioError (IOError' 1 "getEnv" "no environment variable" [name])) return
