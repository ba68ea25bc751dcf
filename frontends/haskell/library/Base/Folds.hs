-- Foldable and Traversable. What is not a method goes through `toList`, so that a list is walked directly.

infix 4 `elem`, `notElem`

class Foldable t where
  fold :: Monoid m => t m -> m
  foldMap, foldMap' :: Monoid m => (a -> m) -> t a -> m
  foldr, foldr' :: (a -> b -> b) -> b -> t a -> b
  foldl, foldl' :: (b -> a -> b) -> b -> t a -> b
  foldr1, foldl1 :: (a -> a -> a) -> t a -> a
  toList :: t a -> [a]
  null :: t a -> Bool
  length :: t a -> Int
  elem :: Eq a => a -> t a -> Bool
  maximum, minimum :: Ord a => t a -> a
  sum, product :: Num a => t a -> a
  fold items = foldMap id items
  foldMap f items = foldr (\x rest -> f x `mappend` rest) mempty items
  foldMap' f items = foldl' (\done x -> done <> f x) mempty items
  foldr f z items = case foldMap (\x -> Steps (f x)) items of Steps steps -> steps z
  foldr' f z items = _strictSteps (flip f) z (foldl (flip (:)) [] items)
  foldl f z items = case foldMap (\x -> Backward (`f` x)) items of Backward steps -> steps z
  foldl' f z items = _strictSteps f z (toList items)
  foldr1 f items = foldr1 f (_nonEmpty "foldr1" items)
  foldl1 f items = foldl1 f (_nonEmpty "foldl1" items)
  toList items = foldr (:) [] items
  null items = foldr (\_ _ -> False) True items
  length items = length (toList items)
  elem x items = elem x (toList items)
  maximum items = maximum (_nonEmpty "maximum" items)
  minimum items = minimum (_nonEmpty "minimum" items)
  sum items = _sum (toList items)
  product items = _product (toList items)

class (Functor t, Foldable t) => Traversable t where
  traverse :: Applicative f => (a -> f b) -> t a -> f (t b)
  sequenceA :: Applicative f => t (f a) -> f (t a)
  mapM :: Monad m => (a -> m b) -> t a -> m (t b)
  sequence :: Monad m => t (m a) -> m (t a)
  traverse f items = sequenceA (fmap f items)
  sequenceA items = traverse id items
  mapM f items = traverse f items
  sequence items = sequenceA items

  -- A method that is hidden from programs, so that a list can be walked directly.
  _mapAccumL :: (s -> a -> (s, b)) -> s -> t a -> (s, t b)
  _mapAccumL f state items = case traverse (\x -> Rightward (`f` x)) items of Rightward run -> run state

-- Threads a state from the first element to the last.
newtype Rightward s a = Rightward (s -> (s, a))

instance Functor (Rightward s) where
  fmap f (Rightward run) = Rightward (\state -> let (next, x) = run state in (next, f x))

instance Applicative (Rightward s) where
  pure x = Rightward (\state -> (state, x))
  liftA2 f (Rightward first) (Rightward second) =
    Rightward (\state -> let { (next, x) = first state; (final, y) = second next } in (final, f x y))

-- The steps of a right fold and of a left fold, as monoids.
newtype Steps a = Steps (a -> a)
newtype Backward a = Backward (a -> a)

instance Semigroup (Steps a) where
  Steps f <> Steps g = Steps (f . g)

instance Monoid (Steps a) where
  mempty = Steps id

instance Semigroup (Backward a) where
  Backward f <> Backward g = Backward (g . f)

instance Monoid (Backward a) where
  mempty = Backward id

-- As foldl' on a list, except that the starting value is not evaluated.
_strictSteps :: (b -> a -> b) -> b -> [a] -> b
_strictSteps _ z [] = z
_strictSteps f z (x : xs) = foldl' f (f z x) xs

_nonEmpty :: Foldable t => String -> t a -> [a]
_nonEmpty name items = case toList items of
  [] -> errorWithoutStackTrace (name ++ ": empty structure")
  list -> list

instance Foldable [] where
  foldr _ z [] = z
  foldr f z (x : xs) = f x (foldr f z xs)

  foldl _ z [] = z
  foldl f z (x : xs) = foldl f (f z x) xs

  foldl' f z list = z `seq` case list of
    [] -> z
    x : xs -> foldl' f (f z x) xs

  foldr1 _ [x] = x
  foldr1 f (x : xs) = f x (foldr1 f xs)
  foldr1 _ [] = _empty "foldr1"

  foldl1 f (x : xs) = foldl f x xs
  foldl1 _ [] = _empty "foldl1"

  toList list = list

  null [] = True
  null (_ : _) = False

  length list = count 0 list
    where
      count :: Int -> [b] -> Int
      count n [] = n
      count n (_ : xs) = n `seq` count (n + 1) xs

  elem _ [] = False
  elem y (x : xs) = y == x || elem y xs

  maximum (x : xs) = _largest x xs
  maximum [] = _empty "maximum"

  minimum (x : xs) = _smallest x xs
  minimum [] = _empty "minimum"

  sum = _sum
  product = _product

_largest, _smallest :: Ord a => a -> [a] -> a
_largest best [] = best
_largest best (x : xs) = let next = max best x in next `seq` _largest next xs
_smallest best [] = best
_smallest best (x : xs) = let next = min best x in next `seq` _smallest next xs

instance Traversable [] where
  traverse _ [] = pure []
  traverse f (x : xs) = liftA2 (:) (f x) (traverse f xs)

  _mapAccumL _ state [] = (state, [])
  _mapAccumL f state (x : xs) = (final, y : ys)
    where
      (next, y) = f state x
      (final, ys) = _mapAccumL f next xs

instance Foldable Maybe where
  foldMap f m = maybe mempty f m
  foldr f z m = maybe z (`f` z) m

instance Traversable Maybe where
  traverse _ Nothing = pure Nothing
  traverse f (Just x) = fmap Just (f x)

instance Foldable (Either a) where
  foldMap f e = either (const mempty) f e
  foldr f z e = either (const z) (`f` z) e

instance Traversable (Either a) where
  traverse _ (Left e) = pure (Left e)
  traverse f (Right x) = fmap Right (f x)

and, or :: Foldable t => t Bool -> Bool
and items = _allTrue (toList items)
or items = _anyTrue (toList items)

_allTrue, _anyTrue :: [Bool] -> Bool
_allTrue [] = True
_allTrue (x : xs) = x && _allTrue xs
_anyTrue [] = False
_anyTrue (x : xs) = x || _anyTrue xs

all, any :: Foldable t => (a -> Bool) -> t a -> Bool
all p items = _all p (toList items)
any p items = _any p (toList items)

_all, _any :: (a -> Bool) -> [a] -> Bool
_all _ [] = True
_all p (x : xs) = p x && _all p xs
_any _ [] = False
_any p (x : xs) = p x || _any p xs

notElem :: (Foldable t, Eq a) => a -> t a -> Bool
notElem x items = not (elem x items)

concat :: Foldable t => t [a] -> [a]
concat items = _concat (toList items)

_concat :: [[a]] -> [a]
_concat [] = []
_concat (xs : rest) = xs ++ _concat rest

concatMap :: Foldable t => (a -> [b]) -> t a -> [b]
concatMap f items = _concatMap f (toList items)

_concatMap :: (a -> [b]) -> [a] -> [b]
_concatMap _ [] = []
_concatMap f (x : xs) = f x ++ _concatMap f xs

mapM_ :: (Foldable t, Monad m) => (a -> m b) -> t a -> m ()
mapM_ f items = _each f (toList items)

_each :: Monad m => (a -> m b) -> [a] -> m ()
_each _ [] = return ()
_each f (x : xs) = f x >> _each f xs

sequence_ :: (Foldable t, Monad m) => t (m a) -> m ()
sequence_ actions = foldr (>>) (return ()) actions
