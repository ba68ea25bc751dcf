-- Derived methods mean the library's names, whatever a program calls its own.
import Prelude (Eq, Ord, Show, Read, Enum, Bounded, print)
import qualified Prelude as P

data Own = GT | LT | False | True | Just Own Own deriving (Eq, Ord, Show, Read)
data Few = EQ | Nothing deriving (Show, Enum, Bounded)

compare = ()
showsPrec = ()
a && b = ()

main = do
  print (P.compare (Just GT LT) (Just LT GT), Just True GT P.< Just False GT, Just GT GT P.== Just GT GT)
  print (P.read "Just True False" :: Own, [P.minBound :: Few ..])
