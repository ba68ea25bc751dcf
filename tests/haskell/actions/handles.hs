-- Files and handles, and the words for what goes wrong with them.
import Control.Exception
import Control.Monad
import System.Environment
import System.IO
import System.IO.Error

attempt :: Show a => IO a -> IO ()
attempt action = (action >>= print) `catchIOError` \problem -> putStrLn ("failed: " ++ show problem)

main :: IO ()
main = do
  getArgs >>= print
  getLine >>= print
  liftM2 (,) getChar (hLookAhead stdin) >>= print
  (readLn :: IO [Double]) >>= print
  attempt (readLn :: IO Int)
  isEOF >>= print
  getLine >>= print
  isEOF >>= print
  mapM_ attempt [getLine, fmap pure getChar, getContents, getLine, getEnv "NO_SUCH_VARIABLE", hGetLine stdout]
  mapM_ attempt [readFile "missing", readFile "."]
  mapM_ attempt [writeFile "missing/file" "", writeFile "." "", hPutStr stdin "x", hFlush stdin]

  writeFile "notes" "né\n"
  appendFile "notes" (unlines (map show [1 .. 5000 :: Int]))
  text <- readFile "notes"
  attempt (writeFile "notes" "lost")
  print (take 8 text, length text)
  writeFile "notes" "one\ntwo"
  withFile "notes" ReadWriteMode $ \file -> do
    hGetLine file >>= print
    hPutStr file "TW"
    mapM_ (>>= print) [hTell file, hFileSize file]
    hSeek file AbsoluteSeek 2
    hGetContents file >>= print
    attempt (hGetLine file)

  file <- openFile "notes" WriteMode
  print (file, stdout, file == stdout)
  attempt (readFile "notes")
  mapM (\question -> question file) [hIsOpen, hIsClosed, hIsReadable, hIsWritable, hIsSeekable] >>= print
  hSetBuffering file LineBuffering >> hGetBuffering file >>= print
  hClose file >> hClose file
  mapM_ attempt [hPutStr file "x", void (hIsWritable file)]
  late <- withFile "notes" ReadMode hGetContents
  attempt (evaluate (length late))

  attempt (writeFile "notes" ("half" ++ error "no") `catch` \(ErrorCall why) -> putStrLn why)
  withBinaryFile "notes" WriteMode (`hPutStr` "a\195\169\255")
  withBinaryFile "notes" ReadMode hGetLine >>= print
  withFile "notes" ReadMode (replicateM 2 . hGetChar) >>= print
  attempt (readFile "notes" >>= evaluate . length)
  attempt (writeFile "other" "a\xD800")

  Left problem <- tryIOError (openFile "missing" ReadMode)
  print (isDoesNotExistError problem, isEOFError problem, ioeGetFileName problem, ioeGetErrorString problem)
  print [mkIOError eofErrorType "place" (Just stdin) Nothing, ioeSetFileName (userError "mine") "file"]
  attempt (fail "by hand" :: IO ())
