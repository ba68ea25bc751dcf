-- State threads and the cells that they change. An ST action is an IO action of the few kinds that `_perform` knows.
-- Only `_perform` and the driver of IO ever change a cell. Neither is a function of the program, so neither is shared.
module Control.Internal.ST where

import Base

newtype ST s a = ST (IO a) deriving (Functor, Applicative, Monad)

data RealWorld

instance MonadFail (ST s) where
  fail message = errorWithoutStackTrace message

instance Semigroup a => Semigroup (ST s a) where
  first <> second = liftA2 (<>) first second

instance Monoid a => Monoid (ST s a) where
  mempty = return mempty

instance Show (ST s a) where
  show _ = "<<ST action>>"

-- runtime/cells.c has these.
_runST :: IO a -> (IO a -> a) -> a -- applies the function, once the action holds no variable of a derivation
_newCells :: Int -> a -> () -> IO Cells' -- does not evaluate the value
_get :: Cells' -> Int -> IO a
_set :: Cells' -> Int -> Opaque' -> ()
_sameCells :: Cells' -> Cells' -> Bool

-- The checker sees to it that nothing of the type `s` escapes.
runST :: ST s a -> a
runST (ST action) = _runST action outcome

outcome :: IO a -> a
outcome action = case _perform (_coerce action) of Return' x -> _coerce x

-- Gives a Return'. The optimizer knows it by name, and fuses it with actions since it uses each variable once.
_perform :: IO Opaque' -> IO Opaque'
_perform action = case action of
  Bind' first next -> case _perform first of Return' x -> _perform (next x)
  Then' first second -> case _perform first of Return' _ -> _perform second
  Get' cells offset -> _get cells offset
  Set' cells offset x -> case _set cells offset x of () -> Return' (_coerce ())
  Effect' effect -> _perform (effect ())
  Return' x -> Return' x

stToIO :: ST RealWorld a -> IO a
stToIO (ST action) = action

-- References

newtype STRef s a = STRef Cells'

instance Eq (STRef s a) where
  STRef one == STRef other = _sameCells one other

newSTRef :: a -> ST s (STRef s a)
newSTRef x = ST (_coerce (Effect' (_newCells 1 x)))

readSTRef :: STRef s a -> ST s a
readSTRef (STRef cells) = ST (Get' cells 0)

writeSTRef :: STRef s a -> a -> ST s ()
writeSTRef (STRef cells) x = ST (Set' cells 0 (_coerce x))

modifySTRef, modifySTRef' :: STRef s a -> (a -> a) -> ST s ()
modifySTRef reference f = readSTRef reference >>= \x -> writeSTRef reference (f x)
modifySTRef' reference f = readSTRef reference >>= \x -> let y = f x in y `seq` writeSTRef reference y
