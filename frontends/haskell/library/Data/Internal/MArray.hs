-- Mutable arrays in ST and IO.
module Data.Internal.MArray where

import Base
import Control.Internal.ST
import Data.Internal.Array (Array (..), Store, sizeOf)
import Data.Internal.IArray (IArray, UArray (..), Unboxed (..), boxed, made)

data STArray s i e = STArray !i !i !Cells'
newtype STUArray s i e = STUArray (STArray s i e) deriving (Eq)
newtype IOArray i e = IOArray (STArray RealWorld i e) deriving (Eq)
newtype IOUArray i e = IOUArray (STArray RealWorld i e) deriving (Eq)

instance Eq (STArray s i e) where
  STArray _ _ one == STArray _ _ other = _sameCells one other

-- Once newtypes are erased, every such array is an STArray and every such monad is IO. The methods do not look at their
-- argument.
class Monad m => MArray a e m where
  _unwritten :: m (a i e) -> Opaque'
  _evaluates :: m (a i e) -> Bool
  _unwritten _ = errorWithoutStackTrace "MArray: undefined array element"
  _evaluates _ = False

instance MArray (STArray s) e (ST s)
instance MArray IOArray e IO

instance Unboxed e => MArray (STUArray s) e (ST s) where
  _unwritten _ = _coerce (zero :: e)
  _evaluates _ = True

instance Unboxed e => MArray IOUArray e IO where
  _unwritten _ = _coerce (zero :: e)
  _evaluates _ = True

-- runtime/cells.c has these. The first two copy.
_thaw :: Store e -> () -> IO Cells'
_freeze, _finish :: Cells' -> () -> IO (Store e)

inMonad :: IO x -> m x
inMonad action = _coerce action

opened :: a i e -> STArray s i e
opened table = _coerce table

around :: i -> i -> (() -> IO Cells') -> m (a i e)
around low high effect = inMonad (Effect' effect >>= \cells -> return $! _coerce (STArray low high cells))

newArray :: forall a m i e. (MArray a e m, Ix i) => (i, i) -> e -> m (a i e)
newArray limits@(low, high) x = if _evaluates (undefined :: m (a i e)) then x `seq` action else action
  where
    action :: m (a i e)
    action = around low high (_newCells (sizeOf limits) x)

newArray_, unsafeNewArray_ :: forall a m i e. (MArray a e m, Ix i) => (i, i) -> m (a i e)
newArray_ limits = newArray limits (_coerce (_unwritten (undefined :: m (a i e))))
unsafeNewArray_ limits = newArray_ limits

newListArray :: (MArray a e m, Ix i) => (i, i) -> [e] -> m (a i e)
newListArray limits list = do
  table <- newArray_ limits
  table <$ mapM_ (uncurry (unsafeWrite table)) (zip [0 .. rangeSize limits - 1] list)

readArray :: (MArray a e m, Ix i) => a i e -> i -> m e
readArray table i = case opened table of STArray low high cells -> inMonad (Get' cells (_firstOffset low high i))

writeArray :: forall a m i e. (MArray a e m, Ix i) => a i e -> i -> e -> m ()
writeArray table i x = case opened table of
  STArray low high cells
    | _evaluates (_coerce table :: m (a i e)) -> x `seq` inMonad (Set' cells (_firstOffset low high i) (_coerce x))
    | otherwise -> inMonad (Set' cells (_firstOffset low high i) (_coerce x))

-- By offsets. They are checked all the same.
unsafeRead :: MArray a e m => a i e -> Int -> m e
unsafeRead table offset = case opened table of STArray _ _ cells -> inMonad (Get' cells offset)

unsafeWrite :: forall a m i e. MArray a e m => a i e -> Int -> e -> m ()
unsafeWrite table offset x = case opened table of
  STArray _ _ cells
    | _evaluates (_coerce table :: m (a i e)) -> x `seq` inMonad (Set' cells offset (_coerce x))
    | otherwise -> inMonad (Set' cells offset (_coerce x))

getBounds :: MArray a e m => a i e -> m (i, i)
getBounds table = case opened table of STArray low high _ -> return (low, high)

getNumElements :: (MArray a e m, Ix i) => a i e -> m Int
getNumElements table = fmap rangeSize (getBounds table)

getElems :: MArray a e m => a i e -> m [e]
getElems table = inMonad (fmap toList (frozen _freeze (opened table)))

getAssocs :: (MArray a e m, Ix i) => a i e -> m [(i, e)]
getAssocs table = liftA2 (zip . range) (getBounds table) (getElems table)

mapArray :: (MArray a x m, MArray a e m, Ix i) => (x -> e) -> a i x -> m (a i e)
mapArray f table = getBounds table >>= \limits -> getElems table >>= newListArray limits . map f

mapIndices :: (MArray a e m, Ix i, Ix j) => (i, i) -> (i -> j) -> a j e -> m (a i e)
mapIndices limits f table = mapM (readArray table . f) (range limits) >>= newListArray limits

-- To and from immutable arrays

frozen :: (Cells' -> () -> IO (Store e)) -> STArray s i e -> m (Array i e)
frozen effect (STArray low high cells) = inMonad (Effect' (effect cells) >>= \store -> return $! Array low high store)

-- A key or a rule takes an immutable array to stay as it is, so the "unsafe" ones copy too.
freeze, unsafeFreeze :: (MArray a e m, IArray b e) => a i e -> m (b i e)
freeze table = frozen _freeze (opened table) >>= \copy -> return $! made (const copy)
unsafeFreeze table = freeze table

thaw, unsafeThaw :: forall a b m i e. (IArray b e, MArray a e m) => b i e -> m (a i e)
thaw table = case boxed table of
  copy@(Array low high store)
    | _evaluates (undefined :: m (a i e)) -> foldr seq (around low high (_thaw store)) copy
    | otherwise -> around low high (_thaw store)
unsafeThaw table = thaw table

runSTArray :: ST s (STArray s i e) -> Array i e
runSTArray action = runST (_coerce (action >>= \table -> ST (frozen _finish table)))

runSTUArray :: ST s (STUArray s i e) -> UArray i e
runSTUArray action = UArray (runSTArray (_coerce action))
