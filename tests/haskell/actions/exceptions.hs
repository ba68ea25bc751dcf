{-# LANGUAGE ScopedTypeVariables #-}
-- Throwing and catching, also the failures of pure code inside functions that a strategy shares.
import Control.Exception
import Control.Monad
import Data.Ratio
import System.Exit

data Bank = Overdrawn Int | Frozen deriving (Show, Eq)
newtype Other = Other String deriving (Show)

instance Exception Bank
instance Exception Other where
  displayException (Other text) = "other: " ++ text

withdraw :: Int -> Int -> Int
withdraw 0 _ = throw Frozen
withdraw balance amount = if balance < 10 then throw (Overdrawn amount) else balance - amount

partial :: Int -> Int
partial 1 = 1

checked :: Int -> Int -> Int
checked n m = if n > 2 then error ("too large: " ++ show m) else n `div` (n - 1)

classify :: Show a => a -> IO ()
classify x =
  (evaluate x >>= print)
    `catch` (\(e :: ArithException) -> putStrLn ("arithmetic: " ++ show e))
    `catch` (\(ErrorCall message) -> putStrLn ("error: " ++ message))
    `catch` (\(_ :: PatternMatchFail) -> putStrLn "no match")
    `catch` (\(e :: Bank) -> putStrLn ("bank: " ++ show e))
    `catch` (\(SomeException e) -> putStrLn (displayException e))

main :: IO ()
main = do
  replicateM_ 2 $ mapM_ classify [withdraw b a | b <- [0, 5, 50], a <- [1, 2, 1]]
  mapM_ classify [checked n m | n <- [1, 2, 3, 1, 3], m <- [7, 8]]
  mapM_ classify [partial 1, partial 2, minBound `div` (-1), throw (Other "o"), throw Underflow, undefined `const` 1]
  classify (1 % 0 :: Rational)
  classify (toEnum (-1) :: Char)

  let twice = withdraw 5 6
  forM_ [1, 2] $ \n -> try (evaluate (twice + n)) >>= \(result :: Either Bank Int) -> print result
  try (return twice) >>= \(result :: Either Bank Int) -> putStrLn (either show (const "lazy") result)
  putStrLn ("lost " ++ show twice) `catch` \(e :: SomeException) -> print (e, fromException e == Just (Overdrawn 6))
  try (evaluate (checked 3 0)) >>= either (\(e :: SomeException) -> print e) print

  handle (\(e :: SomeException) -> print e) $
    bracket (putStrLn "open" >> return 3) (\n -> putStrLn ("close " ++ show n)) $ \n ->
      (throwIO (Overdrawn n) `onException` putStrLn "undo") `finally` putStrLn "at last"
  handle (\(e :: IOException) -> print e) $ throwIO (userError "twice") `catch` \(e :: SomeException) -> throwIO e
  handleJust (guard . (== DivideByZero)) (\() -> putStrLn "again") $
    print (1 `mod` 0 :: Integer) `catch` \(e :: SomeException) -> throwIO e
  (throwIO Frozen `seq` putStrLn "an action is only a value") `finally` putStrLn "done"
  foldl (>>=) (return 0) (replicate 20000 (return . (+ 1))) >>= print
  let handlers = [Handler (\(e :: ArithException) -> print e), Handler (\(e :: Bank) -> print e >> throwIO Overflow)]
      rewrapped = case SomeException (Overdrawn 1) of SomeException e -> SomeException e
  forM_ [print (1 `div` 0 :: Int), throwIO rewrapped, throwIO (ErrorCall "neither")] $ \action ->
    (action `catches` handlers) `catch` \(e :: SomeException) -> putStrLn ("passed on: " ++ show e)

  forM_ [exitSuccess, exitWith (ExitFailure 4), exitWith (ExitFailure 0)] $ \leave ->
    leave `catch` (\(code :: ExitCode) -> print code) `catch` \(e :: IOException) -> print e
  exitSuccess `finally` putStrLn "leaving"
  putStrLn "not reached"
