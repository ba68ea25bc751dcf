-- Mutable references in IO.
module Data.IORef
  ( IORef, newIORef, readIORef, writeIORef, modifyIORef, modifyIORef'
  , atomicModifyIORef, atomicModifyIORef', atomicWriteIORef
  ) where

import Base
import Control.Internal.ST

newtype IORef a = IORef (STRef RealWorld a) deriving (Eq)

newIORef :: a -> IO (IORef a)
newIORef x = _coerce (newSTRef x)

readIORef :: IORef a -> IO a
readIORef (IORef reference) = stToIO (readSTRef reference)

writeIORef, atomicWriteIORef :: IORef a -> a -> IO ()
writeIORef (IORef reference) x = stToIO (writeSTRef reference x)
atomicWriteIORef reference x = writeIORef reference x

modifyIORef, modifyIORef' :: IORef a -> (a -> a) -> IO ()
modifyIORef (IORef reference) f = stToIO (modifySTRef reference f)
modifyIORef' (IORef reference) f = stToIO (modifySTRef' reference f)

atomicModifyIORef, atomicModifyIORef' :: IORef a -> (a -> (a, b)) -> IO b
atomicModifyIORef reference f = do
  old <- readIORef reference
  case f old of (new, result) -> result <$ writeIORef reference new
atomicModifyIORef' reference f = do
  old <- readIORef reference
  case f old of (new, result) -> new `seq` writeIORef reference new >> (result `seq` return result)
