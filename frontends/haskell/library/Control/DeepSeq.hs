-- Evaluating a value completely.
module Control.DeepSeq (NFData (..), deepseq, force, ($!!), rwhnf) where

import Base
import Data.Array (Array, bounds)
import Data.Complex
import Data.Int
import Data.Internal.Search (IntMap (..), IntSet (..), Set)
import Data.Internal.Tree (Map, toAscList)
import Data.Word

infixr 0 $!!

class NFData a where
  rnf :: a -> ()

rwhnf :: a -> ()
rwhnf x = x `seq` ()

deepseq :: NFData a => a -> b -> b
deepseq x y = rnf x `seq` y

force :: NFData a => a -> a
force x = x `deepseq` x

($!!) :: NFData a => (a -> b) -> a -> b
f $!! x = x `deepseq` f x

elements :: (Foldable t, NFData a) => t a -> ()
elements items = foldr deepseq () items

instance NFData () where rnf = rwhnf
instance NFData Bool where rnf = rwhnf
instance NFData Ordering where rnf = rwhnf
instance NFData Char where rnf = rwhnf
instance NFData Integer where rnf = rwhnf
instance NFData Int where rnf = rwhnf
instance NFData Int8 where rnf = rwhnf
instance NFData Int16 where rnf = rwhnf
instance NFData Int32 where rnf = rwhnf
instance NFData Int64 where rnf = rwhnf
instance NFData Word where rnf = rwhnf
instance NFData Word8 where rnf = rwhnf
instance NFData Word16 where rnf = rwhnf
instance NFData Word32 where rnf = rwhnf
instance NFData Word64 where rnf = rwhnf
instance NFData Double where rnf = rwhnf
instance NFData Float where rnf = rwhnf
instance NFData IntSet where rnf = rwhnf
instance NFData (a -> b) where rnf = rwhnf
instance NFData a => NFData [a] where rnf = elements
instance NFData a => NFData (Maybe a) where rnf = elements
instance NFData a => NFData (NonEmpty a) where rnf = elements
instance NFData a => NFData (Complex a) where rnf = elements
instance NFData a => NFData (Set a) where rnf = elements
instance NFData a => NFData (IntMap a) where rnf = elements
instance NFData a => NFData (Ratio a) where rnf (m :% n) = rnf (m, n)
instance (NFData k, NFData a) => NFData (Map k a) where rnf = rnf . toAscList
instance (NFData i, NFData a) => NFData (Array i a) where rnf table = bounds table `deepseq` elements table
instance (NFData a, NFData b) => NFData (Either a b) where rnf = either rnf rnf
instance (NFData a, NFData b) => NFData (a, b) where rnf (a, b) = rnf a `seq` rnf b
instance (NFData a, NFData b, NFData c) => NFData (a, b, c) where rnf (a, b, c) = rnf (a, (b, c))
instance (NFData a, NFData b, NFData c, NFData d) => NFData (a, b, c, d) where rnf (a, b, c, d) = rnf (a, (b, c, d))

instance (NFData a, NFData b, NFData c, NFData d, NFData e) => NFData (a, b, c, d, e) where
  rnf (a, b, c, d, e) = rnf (a, (b, c, d, e))
