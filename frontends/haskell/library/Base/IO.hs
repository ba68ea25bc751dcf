-- Input and output. An action is data, which the driver in runtime/actions.c performs. So building, sharing or copying
-- one does nothing. A handle is a number here: 0, 1 and 2 are the standard ones.

type FilePath = String

data IO a
  = Put' String -- to standard output
  | Line' String
  | Write' !Int String
  | Return' a
  | Then' (IO Opaque') (IO a)
  | Bind' (IO Opaque') (Opaque' -> IO a)
  | Catch' (IO a) (Int -> String -> Opaque' -> IO a) -- see `_catch`
  | Effect' (() -> IO a) -- the function is applied each time that the action is performed, and nowhere else
  | Get' !Cells' !Int
  | Set' !Cells' !Int Opaque'

-- The mutable store of a reference or an array; see runtime/cells.c.
data Cells'

instance Functor IO where
  fmap f action = action >>= \x -> Return' (f x)
  x <$ action = action >> Return' x

instance Applicative IO where
  pure x = Return' x
  first <*> second = first >>= \f -> second >>= \x -> Return' (f x)
  liftA2 f first second = first >>= \x -> second >>= \y -> Return' (f x y)
  first *> second = Then' (_coerce first) second
  first <* second = first >>= \x -> second >> Return' x

instance Monad IO where
  action >>= next = Bind' (_coerce action) (_coerce next)
  first >> second = Then' (_coerce first) second
  return x = Return' x

instance MonadFail IO where
  fail message = ioError (userError message)

instance Semigroup a => Semigroup (IO a) where
  first <> second = liftA2 (<>) first second

instance Monoid a => Monoid (IO a) where
  mempty = Return' mempty

-- The primitives for effects are only ever applied to their last argument by Effect'.
_openFile :: FilePath -> Int -> () -> IO Int -- the path is evaluated in full, and the number is that of an IOMode
_hGetChar :: Int -> () -> IO Char
_hGetLine, _hGetContents :: Int -> () -> IO String
_hClose :: Int -> () -> IO ()

putChar :: Char -> IO ()
putChar c = Put' [c]

putStr, putStrLn :: String -> IO ()
putStr text = Put' text
putStrLn text = Line' text

print :: Show a => a -> IO ()
print x = Line' (show x)

getChar :: IO Char
getChar = Effect' (_hGetChar 0)

getLine, getContents :: IO String
getLine = Effect' (_hGetLine 0)
getContents = Effect' (_hGetContents 0)

interact :: (String -> String) -> IO ()
interact f = getContents >>= \text -> Put' (f text)

readFile :: FilePath -> IO String
readFile path = Effect' (_openFile (_text path) 0) >>= \file -> Effect' (_hGetContents file)

writeFile, appendFile :: FilePath -> String -> IO ()
writeFile path text = _withFile path 1 (\file -> Write' file text)
appendFile path text = _withFile path 2 (\file -> Write' file text)

_withFile :: FilePath -> Int -> (Int -> IO a) -> IO a
_withFile path mode use = do
  file <- Effect' (_openFile (_text path) mode)
  _onFailure (use file) (Effect' (_hClose file)) <* Effect' (_hClose file)

readIO :: Read a => String -> IO a
readIO text = Effect' $ \_ -> case [x | (x, rest) <- reads text, all isSpace rest] of
  [x] -> Return' x
  [] -> fail "Prelude.readIO: no parse"
  _ -> fail "Prelude.readIO: ambiguous parse"

readLn :: Read a => IO a
readLn = getLine >>= readIO
