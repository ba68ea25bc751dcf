-- Handles. runtime/handles.c has their primitives.
module System.IO
  ( IO, FilePath, Handle, IOMode (..), BufferMode (..), SeekMode (..), TextEncoding
  , stdin, stdout, stderr, openFile, openBinaryFile, withFile, withBinaryFile, hClose
  , hSetBuffering, hGetBuffering, hFlush, hSetBinaryMode, hSetEncoding, utf8, char8, hSetEcho, hGetEcho
  , hIsEOF, isEOF, hReady, hIsOpen, hIsClosed, hIsReadable, hIsWritable, hIsSeekable, hFileSize, hSeek, hTell
  , hGetChar, hLookAhead, hGetLine, hGetContents, hGetContents', getContents', readFile'
  , hPutChar, hPutStr, hPutStrLn, hPrint
  , putChar, putStr, putStrLn, print, getChar, getLine, getContents, interact
  , readFile, writeFile, appendFile, readIO, readLn
  ) where

import Base

data Handle = Handle !Int FilePath deriving (Eq)
data IOMode = ReadMode | WriteMode | AppendMode | ReadWriteMode deriving (Eq, Ord, Show, Read, Enum, Ix)
data BufferMode = NoBuffering | LineBuffering | BlockBuffering (Maybe Int) deriving (Eq, Ord, Show, Read)
data SeekMode = AbsoluteSeek | RelativeSeek | SeekFromEnd deriving (Eq, Ord, Show, Read, Enum, Ix)
data TextEncoding = Utf8 | Char8

instance Show Handle where
  showsPrec _ (Handle _ name) rest = "{handle: " ++ name ++ '}' : rest

instance Show TextEncoding where
  show Utf8 = "UTF-8"
  show Char8 = "char8"

_hLookAhead :: Int -> () -> IO Char
_hIsEOF, _hReady :: Int -> () -> IO Bool
_hFlush :: Int -> () -> IO ()
_hSetBuffering :: Int -> Int -> () -> IO ()
_hSetBinaryMode :: Int -> Bool -> () -> IO ()
_hSeek :: Int -> Int -> Integer -> () -> IO Integer -- gives the new position
_hFileSize :: Int -> () -> IO Integer
_hShow :: Int -> () -> IO (Int, Int, Int, Bool) -- its state, mode and buffering, and whether it is a regular file

on :: (Int -> () -> IO a) -> Handle -> IO a
on effect handle = Effect' (effect (numberOf handle))

numberOf :: Handle -> Int
numberOf (Handle number _) = number

stdin, stdout, stderr :: Handle
stdin = Handle 0 "<stdin>"
stdout = Handle 1 "<stdout>"
stderr = Handle 2 "<stderr>"

-- Opening and closing

openFile, openBinaryFile :: FilePath -> IOMode -> IO Handle
openFile path mode = fmap (`Handle` path) (Effect' (_openFile (_text path) (fromEnum mode)))
openBinaryFile path mode = openFile path mode >>= \handle -> handle <$ hSetBinaryMode handle True

withFile, withBinaryFile :: FilePath -> IOMode -> (Handle -> IO a) -> IO a
withFile path mode use = _withFile path (fromEnum mode) (\number -> use (Handle number path))
withBinaryFile path mode use = withFile path mode (\handle -> hSetBinaryMode handle True >> use handle)

hClose, hFlush :: Handle -> IO ()
hClose handle = on _hClose handle
hFlush handle = on _hFlush handle

-- Settings

hSetBuffering :: Handle -> BufferMode -> IO ()
hSetBuffering handle mode = on (\number -> _hSetBuffering number (_rank mode)) handle

hGetBuffering :: Handle -> IO BufferMode
hGetBuffering handle = do
  (_, _, buffering, _) <- on _hShow handle
  return ([NoBuffering, LineBuffering, BlockBuffering Nothing] !! buffering)

hSetBinaryMode :: Handle -> Bool -> IO ()
hSetBinaryMode handle isBinary = on (\number -> _hSetBinaryMode number isBinary) handle

utf8, char8 :: TextEncoding
utf8 = Utf8
char8 = Char8

hSetEncoding :: Handle -> TextEncoding -> IO ()
hSetEncoding handle Utf8 = hSetBinaryMode handle False
hSetEncoding handle Char8 = hSetBinaryMode handle True

-- A terminal's own modes are never changed, so these do what GHC's do for a file or a pipe.
hSetEcho :: Handle -> Bool -> IO ()
hSetEcho _ _ = return ()

hGetEcho :: Handle -> IO Bool
hGetEcho _ = return False

-- Questions

hIsEOF, hReady, hIsOpen, hIsClosed, hIsReadable, hIsWritable, hIsSeekable :: Handle -> IO Bool
hIsEOF handle = on _hIsEOF handle
hReady handle = on _hReady handle
hIsOpen handle = fmap (\(state, _, _, _) -> state == 0) (on _hShow handle)
hIsClosed handle = fmap (\(state, _, _, _) -> state == 2) (on _hShow handle)
hIsReadable handle = whileOpen "hIsReadable" handle (\mode _ -> mode == ReadMode || mode == ReadWriteMode)
hIsWritable handle = whileOpen "hIsWritable" handle (\mode _ -> mode /= ReadMode)
hIsSeekable handle = whileOpen "hIsSeekable" handle (\mode isRegular -> isRegular && mode /= AppendMode)

whileOpen :: String -> Handle -> (IOMode -> Bool -> Bool) -> IO Bool
whileOpen location handle@(Handle _ name) question = do
  (state, mode, _, isRegular) <- on _hShow handle
  let description = if state == 1 then "handle is semi-closed" else "handle is closed"
  if state == 0 then return (question (toEnum mode) isRegular) else ioError (IOError' 5 location description [name])

isEOF :: IO Bool
isEOF = hIsEOF stdin

hFileSize, hTell :: Handle -> IO Integer
hFileSize handle = on _hFileSize handle
hTell handle = on (\number -> _hSeek number (fromEnum RelativeSeek) 0) handle

hSeek :: Handle -> SeekMode -> Integer -> IO ()
hSeek handle mode offset = () <$ on (\number -> _hSeek number (fromEnum mode) offset) handle

-- Reading and writing

hGetChar, hLookAhead :: Handle -> IO Char
hGetChar handle = on _hGetChar handle
hLookAhead handle = on _hLookAhead handle

hGetLine, hGetContents, hGetContents' :: Handle -> IO String
hGetLine handle = on _hGetLine handle
hGetContents handle = on _hGetContents handle
hGetContents' handle = hGetContents handle >>= whole

getContents' :: IO String
getContents' = getContents >>= whole

readFile' :: FilePath -> IO String
readFile' path = readFile path >>= whole

whole :: String -> IO String
whole text = Effect' (\_ -> length text `seq` Return' text)

hPutChar :: Handle -> Char -> IO ()
hPutChar handle c = hPutStr handle [c]

hPutStr, hPutStrLn :: Handle -> String -> IO ()
hPutStr handle text = Write' (numberOf handle) text
hPutStrLn handle text = Write' (numberOf handle) (text ++ "\n")

hPrint :: Show a => Handle -> a -> IO ()
hPrint handle x = hPutStrLn handle (show x)
