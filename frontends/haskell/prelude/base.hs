-- Functions, truth values, pairs, integers, ranges and errors.

infixr 9 .
infixr 8 ^
infixl 7 *, `quot`, `rem`, `div`, `mod`
infixl 6 +, -
infix 4 ==, /=, <, <=, >, >=
infixr 3 &&
infixr 2 ||
infixr 0 $, $!, `seq`

id x = x
const x _ = x
asTypeOf x _ = x
flip f x y = f y x
(.) f g x = f (g x)
($) f x = f x
($!) f x = x `seq` f x
until done f x = if done x then x else until done f (f x)

otherwise = True
not x = if x then False else True
(&&) x y = if x then y else False
(||) x y = if x then True else y

fst (x, _) = x
snd (_, y) = y
curry f x y = f (x, y)
uncurry f pair = f (fst pair) (snd pair)

data Either a b = Left a | Right b

either f _ (Left x) = f x
either _ g (Right y) = g y

-- Order

newtype Down a = Down a -- language.c reverses its order

getDown (Down x) = x
max x y = if x <= y then y else x
min x y = if x <= y then x else y
comparing f x y = compare (f x) (f y)

-- Integers

fromIntegral n = n
fromInteger n = n
toInteger n = n
negate n = 0 - n
subtract m n = n - m
abs n = if n < 0 then 0 - n else n
signum n = if n < 0 then -1 else if n == 0 then 0 else 1
even n = n `rem` 2 == 0
odd n = n `rem` 2 /= 0
quotRem m n = let { q = quot m n; r = rem m n } in q `seq` r `seq` (q, r)
divMod m n = let { q = div m n; r = mod m n } in q `seq` r `seq` (q, r)
gcd m n = if n == 0 then abs m else gcd n (m `rem` n)
lcm m n = if n == 0 || m == 0 then 0 else abs (m `quot` gcd m n * n)

(^) x n
  | n > 0 = times 1 x n
  | n == 0 = 1
  | otherwise = error "Negative exponent"
  where
    times result base k
      | k == 1 = result * base
      | even k = times result (base * base) (k `quot` 2)
      | otherwise = times (result * base) (base * base) (k `quot` 2)

-- Ranges. Characters and constructors are counted through by their ordinals.

succ x = if _isInteger x then x + 1 else _like x (fromEnum x + 1)
pred x = if _isInteger x then x - 1 else _like x (fromEnum x - 1)

enumFrom x
  | _isInteger x = _onwards x 1
  | otherwise = [_like x n | n <- _upTo (fromEnum x) 1 (_lastLike x)]

enumFromTo x z
  | _isInteger x = _upTo x 1 z
  | otherwise = [_like x n | n <- _upTo (fromEnum x) 1 (fromEnum z)]

enumFromThen x y
  | _isInteger x = _onwards x (y - x)
  | otherwise = enumFromThenTo x y (_like x (if y >= x then _lastLike x else 0))

enumFromThenTo x y z
  | not (_isInteger x) = [_like x n | n <- enumFromThenTo (fromEnum x) (fromEnum y) (fromEnum z)]
  | y >= x = _upTo x (y - x) z
  | otherwise = _downTo x (y - x) z

_onwards n step = n `seq` (n : _onwards (n + step) step)
_upTo n step end = if n > end then [] else n : _upTo (n + step) step end
_downTo n step end = if n < end then [] else n : _downTo (n + step) step end

-- Errors. A program's own use of `error` becomes `_errorAt` with its place.

error message = _raise (_text message)
errorWithoutStackTrace message = error message
undefined = error "Prelude.undefined"
_errorAt place message = error (place ++ message)

-- A string with all its cells and characters evaluated, as a host function needs it.
_text string = copy [] (reverse string)
  where
    copy done [] = done
    copy done (c : cs) = let more = _strictlyOnto done c in more `seq` copy more cs
