-- The functions on arrays, for boxed and unboxed ones alike. An unboxed array is an array whose elements are evaluated.
module Data.Internal.IArray where

import Base
import Data.Int
import Data.Internal.Array (Array (..), _element, filled, listOr, missing)
import qualified Data.Internal.Array as Boxed
import Data.Word

infixl 9 !, //

newtype UArray i e = UArray (Array i e) deriving (Eq, Ord)

instance (Ix i, Show i, Show e) => Show (UArray i e) where
  showsPrec context (UArray table) = showsPrec context table

-- The types that an unboxed array can hold, and what one holds before it is written.
class Unboxed e where
  zero :: e

instance Unboxed Bool where zero = False
instance Unboxed Char where zero = '\0'
instance Unboxed Double where zero = 0
instance Unboxed Float where zero = 0
instance Unboxed Int where zero = 0
instance Unboxed Int8 where zero = 0
instance Unboxed Int16 where zero = 0
instance Unboxed Int32 where zero = 0
instance Unboxed Int64 where zero = 0
instance Unboxed Word where zero = 0
instance Unboxed Word8 where zero = 0
instance Unboxed Word16 where zero = 0
instance Unboxed Word32 where zero = 0
instance Unboxed Word64 where zero = 0

-- Every instance is an Array once newtypes are erased. The methods do not look at their argument.
class IArray a e where
  _blank :: a i e -> Opaque'
  _isStrict :: a i e -> Bool

instance IArray Array e where
  _blank _ = missing
  _isStrict _ = False

instance Unboxed e => IArray UArray e where
  _blank _ = _coerce (zero :: e)
  _isStrict _ = True

boxed :: a i e -> Array i e
boxed table = _coerce table

-- From a function that makes an array, given the value for what is left out.
made :: forall a i e. IArray a e => (e -> Array i e) -> a i e
made make = _coerce (if _isStrict model then foldr seq table (Boxed.elems table) else table)
  where
    model = undefined :: a i e
    table = make (_coerce (_blank model))

array :: (IArray a e, Ix i) => (i, i) -> [(i, e)] -> a i e
array limits changes = made (\blank -> filled limits blank Boxed.// changes)

listArray :: (IArray a e, Ix i) => (i, i) -> [e] -> a i e
listArray limits list = made (\blank -> listOr blank limits list)

accumArray :: (IArray a e, Ix i) => (e -> x -> e) -> e -> (i, i) -> [(i, x)] -> a i e
accumArray f z limits changes = made (\_ -> Boxed.accumArray f z limits changes)

amap :: (IArray a x, IArray a e) => (x -> e) -> a i x -> a i e
amap f table = made (\_ -> fmap f (boxed table))

ixmap :: (IArray a e, Ix i, Ix j) => (i, i) -> (i -> j) -> a j e -> a i e
ixmap limits f table = made (\_ -> Boxed.ixmap limits f (boxed table))

(//) :: (IArray a e, Ix i) => a i e -> [(i, e)] -> a i e
table // changes = _coerce (boxed table Boxed.// if _isStrict table then map evaluated changes else changes)
  where evaluated change@(_, x) = x `seq` change

accum :: (IArray a e, Ix i) => (e -> x -> e) -> a i e -> [(i, x)] -> a i e
accum f table changes = _coerce (Boxed.accum f (boxed table) changes)

(!) :: (IArray a e, Ix i) => a i e -> i -> e
table ! i = boxed table Boxed.! i

bounds :: IArray a e => a i e -> (i, i)
bounds table = Boxed.bounds (boxed table)

indices :: (IArray a e, Ix i) => a i e -> [i]
indices table = Boxed.indices (boxed table)

elems :: IArray a e => a i e -> [e]
elems table = Boxed.elems (boxed table)

assocs :: (IArray a e, Ix i) => a i e -> [(i, e)]
assocs table = Boxed.assocs (boxed table)

unsafeAt :: IArray a e => a i e -> Int -> e
unsafeAt table offset = case boxed table of Array _ _ store -> _element store offset

numElements :: IArray a e => a i e -> Int
numElements table = length (boxed table)
