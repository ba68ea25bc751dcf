{-# LANGUAGE FlexibleContexts, GeneralizedNewtypeDeriving #-}
-- The library's classes of several types: those of monads, and those of arrays.
import Control.Monad.Except
import Control.Monad.Reader
import Control.Monad.ST
import Control.Monad.State
import Control.Monad.Trans.Maybe
import Control.Monad.Writer
import Data.Array.IO
import Data.Array.ST
import Data.Array.Unboxed

data Term = Number Int | Name String | Quotient Term Term | Let String Term Term | Try Term Term

newtype Eval a = Eval (ReaderT [(String, Int)] (ExceptT String (WriterT [String] (State Int))) a)
  deriving ( Functor, Applicative, Monad, MonadReader [(String, Int)], MonadError String, MonadWriter [String]
           , MonadState Int )

newtype Counter s m a = Counter (StateT s m a) deriving (Functor, Applicative, Monad, MonadState s, MonadIO)

tick :: (MonadState s m, Num s) => m ()
tick = modify (+ 1)

eval :: Term -> Eval Int
eval term = tick >> case term of
  Number n -> return n
  Name name -> tell [name] >> asks (lookup name) >>= maybe (throwError ("no " ++ name)) return
  Quotient a b -> do
    x <- eval a
    y <- eval b
    when (y == 0) (throwError "zero")
    return (x `div` y)
  Let name a b -> eval a >>= \x -> local ((name, x) :) (censor (map ('.' :)) (eval b))
  Try a b -> eval a `catchError` \problem -> tell [problem] >> eval b

run (Eval m) = runState (runWriterT (runExceptT (runReaderT m []))) 0

-- No type here mentions the state, which the monad determines.
double () = do { n <- get; put (n + n) }
evens n = if n == 0 then return () else modify succ >> odds (n - 1)
odds n = if n == 0 then return () else get >>= put . pred . pred >> evens (n - 1)
restricted = get >>= \n -> put (n * 3)

fresh :: MonadState Int m => m String
fresh = do
  let next k = state (\n -> (n, n + k))
  n <- next 1
  return ('v' : show n)

swap :: (MArray a e m, Ix i) => a i e -> i -> i -> m ()
swap table i j = do
  x <- readArray table i
  readArray table j >>= writeArray table i
  writeArray table j x

total :: (IArray a e, Num e) => a Int e -> e
total = sum . elems

pair :: IArray UArray e => e -> UArray Bool e
pair x = listArray (False, True) [x, x]

main :: IO ()
main = do
  print (run (eval (Let "x" (Number 0) (Try (Quotient (Number 1) (Name "x")) (Name "y")))))
  print (run (listen (eval (Let "x" (Number 2) (Quotient (Number 8) (Name "x"))))))
  print (execState (double () >> evens 5 >> restricted) (4 :: Int), execState (double ()) 1.5)
  print (evalState (runReaderT (replicateM 2 fresh) 'r') 7, runState (runMaybeT (fresh >> mzero :: MaybeT (State Int) ())) 0)
  let Counter counting = tick >> get >>= liftIO . print
  evalStateT counting 41
  print (throwError "no" `catchError` (Right . length) :: Either String Int, asks (+ 1) 2)
  print (runWriter (runStateT (listen (tell "a" >> put 'b')) 'c'))
  numbers <- newListArray (0, 2) [1, 2, 3] :: IO (IOUArray Int Int)
  swap numbers 0 2
  frozen <- freeze numbers
  names <- newArray ('a', 'b') "" :: IO (IOArray Char String)
  writeArray names 'a' "first" >> swap names 'a' 'b' >> getAssocs names >>= print
  print (frozen :: UArray Int Int, total frozen, total (listArray (0, 1) [0.5, 1] :: Array Int Double), pair 'p')
  print (runSTUArray (thaw frozen >>= \table -> swap table 0 1 >> return table))
