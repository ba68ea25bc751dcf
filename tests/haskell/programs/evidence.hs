{-# LANGUAGE FlexibleContexts, FlexibleInstances, GeneralizedNewtypeDeriving, InstanceSigs, ScopedTypeVariables #-}
-- Each line of output depends on the checker's passing the right instance to a place that is far from where it is known.
default (Int, Float)

-- The members of one recursive group have different contexts.
describe x = show x ++ show (steps x 2)
steps x n = if n == 0 then n else fromIntegral (length (const "ab" (describe x))) + steps x (n - 1)

-- The type of a top-level constant is settled by a later instance.
width = 3

newtype Boxed a = Boxed a

instance Show a => Show (Boxed a) where
  show :: Show b => Boxed b -> String
  show (Boxed x) = replicate width '[' ++ show x

instance Eq (Boxed a) where
  (==) :: b -> c -> Bool
  _ == _ = True

-- The context of a derived instance includes what its superclass needs.
data Tagged a = Tagged a deriving Ord

instance Show a => Eq (Tagged a) where
  Tagged x == Tagged y = length (show x) == length (show y)

-- A local signature's context is used after the outer type is known.
pairs m = let both :: Show b => b -> String
              both y = show (fmap (const y) m)
          in both 'x' ++ both True ++ maybe "" show m

class Named a where name :: a -> String
instance Named String where name = id
instance Named [Bool] where name = show . length

viaList :: Named [a] => a -> String
viaList x = name [x, x]

lowest :: forall a. (Bounded a, Show a) => a -> String
lowest _ = show (minBound :: a)

newtype Steps a = Steps (Maybe a) deriving (Show, Functor, Applicative, Monad)

main = do
  putStrLn (describe 'q')
  print (2 ^ 64, 1 / 3)
  print (Boxed 1.5, Boxed id == Boxed not)
  print (Tagged 10 == Tagged 20, compare (Tagged 10) (Tagged 20))
  putStrLn (pairs (Just ()))
  putStrLn (viaList 'z' ++ viaList True)
  putStrLn (lowest False ++ lowest ())
  print (((\x -> if x == x then x * 2 else x) :: Real n => n -> n) 1.25)
  print (Steps (Just 1) >>= \n -> return (n + 1))
