-- Mutable arrays in ST. As with IArray, `MArray (a s i e)` stands for GHC's `MArray (a s) e (ST s)`.
module Data.Internal.MArray where

import Base
import Control.Internal.ST
import Data.Internal.Array (Array (..), Store, sizeOf)
import Data.Internal.IArray (IArray, UArray (..), Unboxed (..), boxed, made)

data STArray s i e = STArray !i !i !Cells'
newtype STUArray s i e = STUArray (STArray s i e) deriving (Eq)

instance Eq (STArray s i e) where
  STArray _ _ one == STArray _ _ other = _sameCells one other

-- Every instance is an STArray once newtypes are erased. The methods do not look at their argument.
class MArray t where
  _unwritten :: t -> Opaque'
  _evaluates :: t -> Bool

instance MArray (STArray s i e) where
  _unwritten _ = errorWithoutStackTrace "MArray: undefined array element"
  _evaluates _ = False

instance Unboxed e => MArray (STUArray s i e) where
  _unwritten _ = _coerce (zero :: e)
  _evaluates _ = True

-- runtime/cells.c has these. The first two copy.
_thaw :: Store e -> () -> IO Cells'
_freeze, _finish :: Cells' -> () -> IO (Store e)

opened :: a s i e -> STArray s i e
opened table = _coerce table

around :: i -> i -> (() -> IO Cells') -> ST s (a s i e)
around low high effect = ST (Effect' effect >>= \cells -> return $! _coerce (STArray low high cells))

newArray :: forall a s i e. (MArray (a s i e), Ix i) => (i, i) -> e -> ST s (a s i e)
newArray limits@(low, high) x = if _evaluates (undefined :: a s i e) then x `seq` action else action
  where
    action :: ST s (a s i e)
    action = around low high (_newCells (sizeOf limits) x)

newArray_, unsafeNewArray_ :: forall a s i e. (MArray (a s i e), Ix i) => (i, i) -> ST s (a s i e)
newArray_ limits = newArray limits (_coerce (_unwritten (undefined :: a s i e)))
unsafeNewArray_ limits = newArray_ limits

newListArray :: (MArray (a s i e), Ix i) => (i, i) -> [e] -> ST s (a s i e)
newListArray limits list = do
  table <- newArray_ limits
  table <$ mapM_ (uncurry (unsafeWrite table)) (zip [0 .. rangeSize limits - 1] list)

readArray :: (MArray (a s i e), Ix i) => a s i e -> i -> ST s e
readArray table i = case opened table of STArray low high cells -> ST (Get' cells (_firstOffset low high i))

writeArray :: (MArray (a s i e), Ix i) => a s i e -> i -> e -> ST s ()
writeArray table i x = case opened table of
  STArray low high cells
    | _evaluates table -> x `seq` ST (Set' cells (_firstOffset low high i) (_coerce x))
    | otherwise -> ST (Set' cells (_firstOffset low high i) (_coerce x))

-- By offsets. They are checked all the same.
unsafeRead :: MArray (a s i e) => a s i e -> Int -> ST s e
unsafeRead table offset = case opened table of STArray _ _ cells -> ST (Get' cells offset)

unsafeWrite :: MArray (a s i e) => a s i e -> Int -> e -> ST s ()
unsafeWrite table offset x = case opened table of
  STArray _ _ cells
    | _evaluates table -> x `seq` ST (Set' cells offset (_coerce x))
    | otherwise -> ST (Set' cells offset (_coerce x))

getBounds :: MArray (a s i e) => a s i e -> ST s (i, i)
getBounds table = case opened table of STArray low high _ -> return (low, high)

getNumElements :: (MArray (a s i e), Ix i) => a s i e -> ST s Int
getNumElements table = fmap rangeSize (getBounds table)

getElems :: MArray (a s i e) => a s i e -> ST s [e]
getElems table = fmap toList (frozen _freeze (opened table))

getAssocs :: (MArray (a s i e), Ix i) => a s i e -> ST s [(i, e)]
getAssocs table = liftA2 (zip . range) (getBounds table) (getElems table)

mapArray :: (MArray (a s i x), MArray (a s i e), Ix i) => (x -> e) -> a s i x -> ST s (a s i e)
mapArray f table = getBounds table >>= \limits -> getElems table >>= newListArray limits . map f

mapIndices :: (MArray (a s i e), MArray (a s j e), Ix i, Ix j) => (i, i) -> (i -> j) -> a s j e -> ST s (a s i e)
mapIndices limits f table = mapM (readArray table . f) (range limits) >>= newListArray limits

-- To and from immutable arrays

frozen :: (Cells' -> () -> IO (Store e)) -> STArray s i e -> ST s (Array i e)
frozen effect (STArray low high cells) = ST (Effect' (effect cells) >>= \store -> return $! Array low high store)

-- A key or a rule takes an immutable array to stay as it is, so the "unsafe" ones copy too.
freeze, unsafeFreeze :: (MArray (a s i e), IArray (b i e)) => a s i e -> ST s (b i e)
freeze table = frozen _freeze (opened table) >>= \copy -> return $! made (const copy)
unsafeFreeze table = freeze table

thaw, unsafeThaw :: forall a b s i e. (IArray (b i e), MArray (a s i e)) => b i e -> ST s (a s i e)
thaw table = case boxed table of
  copy@(Array low high store)
    | _evaluates (undefined :: a s i e) -> foldr seq (around low high (_thaw store)) copy
    | otherwise -> around low high (_thaw store)
unsafeThaw table = thaw table

runSTArray :: ST s (STArray s i e) -> Array i e
runSTArray action = runST (_coerce (action >>= frozen _finish))

runSTUArray :: ST s (STUArray s i e) -> UArray i e
runSTUArray action = UArray (runSTArray (_coerce action))
