-- Complex numbers.
module Data.Complex (Complex (..), realPart, imagPart, conjugate, mkPolar, cis, polar, magnitude, phase) where

infix 6 :+

data Complex a = !a :+ !a deriving (Eq, Show, Read, Functor, Foldable, Traversable)

realPart, imagPart :: Complex a -> a
realPart (x :+ _) = x
imagPart (_ :+ y) = y

conjugate :: Num a => Complex a -> Complex a
conjugate (x :+ y) = x :+ negate y

mkPolar :: Floating a => a -> a -> Complex a
mkPolar r angle = r * cos angle :+ r * sin angle

cis :: Floating a => a -> Complex a
cis angle = cos angle :+ sin angle

polar :: RealFloat a => Complex a -> (a, a)
polar z = (magnitude z, phase z)

magnitude, phase :: RealFloat a => Complex a -> a
magnitude z = case shrunk z of x :+ y -> scaleFloat (scale z) (sqrt (x * x + y * y))
phase (x :+ y) = if x == 0 && y == 0 then 0 else atan2 y x

-- A power of two near a number's size. Dividing by it first keeps squares from overflowing.
scale :: RealFloat a => Complex a -> Int
scale (x :+ y) = max (exponent x) (exponent y)

shrunk :: RealFloat a => Complex a -> Complex a
shrunk z@(x :+ y) = let k = negate (scale z) in scaleFloat k x :+ scaleFloat k y

instance RealFloat a => Num (Complex a) where
  (a :+ b) + (c :+ d) = (a + c) :+ (b + d)
  (a :+ b) - (c :+ d) = (a - c) :+ (b - d)
  (a :+ b) * (c :+ d) = (a * c - b * d) :+ (a * d + b * c)
  negate (x :+ y) = negate x :+ negate y
  abs z = magnitude z :+ 0
  signum z@(x :+ y) = if z == 0 then 0 else let r = magnitude z in x / r :+ y / r
  fromInteger n = fromInteger n :+ 0

instance RealFloat a => Fractional (Complex a) where
  (a :+ b) / z@(c :+ d) = case shrunk z of
    c' :+ d' -> let size = c * c' + d * d' in (a * c' + b * d') / size :+ (b * c' - a * d') / size
  fromRational r = fromRational r :+ 0

instance RealFloat a => Floating (Complex a) where
  pi = pi :+ 0
  exp (x :+ y) = mkPolar (exp x) y
  log z = log (magnitude z) :+ phase z

  z@(x :+ y) ** w@(u :+ _)
    | w == 0 = 1
    | z == 0 = bySign 0 (1 / 0 :+ 0)
    | isInfinite x || isInfinite y = bySign (1 / 0 :+ 0) 0
    | otherwise = exp (log z * w)
    where
      bySign positive negative = case compare u 0 of
        GT -> positive
        LT -> negative
        EQ -> 0 / 0 :+ 0 / 0

  sqrt z@(x :+ y)
    | z == 0 = 0
    | x < 0 = small :+ signed large
    | otherwise = large :+ signed small
    where
      large = sqrt ((magnitude z + abs x) / 2)
      small = abs y / (large * 2)
      signed v = if y < 0 then negate v else v

  sin (x :+ y) = sin x * cosh y :+ cos x * sinh y
  cos (x :+ y) = cos x * cosh y :+ negate (sin x * sinh y)
  tan z = sin z / cos z
  sinh (x :+ y) = cos y * sinh x :+ sin y * cosh x
  cosh (x :+ y) = cos y * cosh x :+ sin y * sinh x
  tanh z = sinh z / cosh z

  asin z@(x :+ y) = case log ((negate y :+ x) + sqrt (1 - z * z)) of u :+ v -> v :+ negate u
  acos z = case sqrt (1 - z * z) of x :+ y -> case log (z + (negate y :+ x)) of u :+ v -> v :+ negate u
  atan z@(x :+ y) = case log (((1 - y) :+ x) / sqrt (1 + z * z)) of u :+ v -> v :+ negate u
  asinh z = log (z + sqrt (z * z + 1))
  acosh z = log (z + sqrt (z + 1) * sqrt (z - 1))
  atanh z = 0.5 * log ((1 + z) / (1 - z))

instance Applicative Complex where
  pure x = x :+ x
  (f :+ g) <*> (x :+ y) = f x :+ g y

instance Monad Complex where
  (x :+ y) >>= f = realPart (f x) :+ imagPart (f y)
