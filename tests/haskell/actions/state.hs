-- Mutable state in the places where a strategy would be tempted to share, copy, hoist or repeat it.
import Control.Monad
import Control.Monad.ST
import Data.Array.ST
import Data.Array.Unboxed
import Data.IORef
import Data.STRef

-- Its state has been changed by the time that it needs `late`.
staged :: Int -> Int -> Int
staged early late = runST $ do
  total <- newSTRef early
  modifySTRef total (* 10)
  when (late > 0) (modifySTRef total (+ late))
  readSTRef total

-- It never needs `unread`, but stores it.
keeps :: Int -> Int -> (Int, Int)
keeps n unread = runST $ do
  cell <- newSTRef (n, unread)
  modifySTRef cell (\(a, b) -> (a + 1, b))
  readSTRef cell

through :: (Int -> Int) -> Int -> Int
through f n = f n + f (n + 1)

fresh :: () -> IO (IORef Int)
fresh _ = newIORef 0

bump :: IORef Int -> IO Int
bump counter = modifyIORef' counter (+ 1) >> readIORef counter

pair :: Int -> ST s (Int, Int, Bool)
pair n = do
  one <- newSTRef 0
  other <- newSTRef 0
  writeSTRef one n
  liftM3 (,,) (readSTRef one) (readSTRef other) (return (one == other))

nested :: Int -> Int
nested n = runST $ do
  outer <- newSTRef n
  forM_ [1 .. 3] $ \i -> modifySTRef' outer (\x -> x + staged i x)
  readSTRef outer

sieve :: Int -> UArray Int Bool
sieve n = runSTUArray $ do
  marks <- newArray (2, n) True
  forM_ (takeWhile (\p -> p * p <= n) [2 ..]) $ \p -> do
    isPrime <- readArray marks p
    when isPrime $ forM_ [p * p, p * p + p .. n] $ \m -> writeArray marks m False
  return marks

distance :: String -> String -> Array (Int, Int) Int
distance xs ys = runSTArray $ do
  table <- newArray_ ((0, 0), (length xs, length ys))
  forM_ (zip [0 ..] ('-' : xs)) $ \(i, x) -> forM_ (zip [0 ..] ('-' : ys)) $ \(j, y) ->
    if i == 0 || j == 0 then writeArray table (i, j) (i + j) else do
      [a, b, c] <- mapM (readArray table) [(i - 1, j), (i, j - 1), (i - 1, j - 1)]
      writeArray table (i, j) $! minimum [a + 1, b + 1, c + fromEnum (x /= y)]
  return table

snapshots :: [UArray Char Double]
snapshots = runST $ do
  table <- newArray_ ('a', 'c') :: ST s (STUArray s Char Double)
  before <- freeze table
  writeArray table 'b' 1.5
  copy <- thaw before `asTypeOf` return table
  writeArray copy 'c' 2
  (before :) <$> mapM freeze [table, copy]

knot :: Int -> [Int]
knot n = let xs = runST (newSTRef (n : map (* 2) xs) >>= readSTRef) in take 4 xs

main :: IO ()
main = do
  replicateM_ 2 (print [staged a b | a <- [1, 2, 1], b <- [0, 3, 4, 3]])
  print [fst (keeps n undefined) | n <- [1, 1, 2]]
  print [keeps 1 (length (show n)) | n <- [5, 50, 500]]
  print [through (staged 1) n | n <- [1, 2, 1, 2]]
  print (sum [staged (n `mod` 3) (n `mod` 5 + n `div` 900) | n <- [1 .. 2000]])

  counters <- mapM (\_ -> fresh ()) "abc"
  mapM bump (counters ++ take 2 counters ++ take 1 counters) >>= print
  let action = bump (head counters)
  sequence [action, action] >>= print
  print [a == b | a <- counters, b <- take 1 counters]
  atomicModifyIORef' (last counters) (\n -> (n + 5, n)) >>= print
  stToIO (pair 4) >>= print

  print [runST (pair n) | n <- [1, 2, 1]]
  print (map nested [1, 2, 1])
  print (length (filter id (elems (sieve 3000))), sieve 6)
  print [table ! snd (bounds table) | word <- ["sitting", "kit", "sitting"], let table = distance "kitten" word]
  print snapshots
  print (map knot [1, 3, 1])
