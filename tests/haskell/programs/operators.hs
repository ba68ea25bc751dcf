-- Fixities, sections, negation and the ways to define an operator.
import Data.List

infixr 5 +++, :+:
infixl 1 |>
infix 4 ===
infixr 0 -->
infixl 7 `times`, `Times`

data E = N Int | E :+: E | E `Times` E | (:-:) E E | Neg E deriving (Show, Eq, Ord)

xs +++ ys = foldr (:) ys xs
x |> f = f x
(===) a b = a == b
True --> False = False
_ --> _ = True
a `times` b = a * b
(f `on` g) x y = f (g x) (g y)
(f .: g) x y = f (g x y)
(x : _) ! 0 = x
(_ : xs) ! n = xs ! (n - 1)
Just x ? _ = x
Nothing ? y = y
a |-- b = a - b - b
x ⊕ y = x /= y

local = 2 # 3 # 4
  where
    infixr 5 #
    a # b = a - b

shadowed = let a + b = a * b in 2 + 3 * 4

main = do
  print ([1] +++ [2] +++ [3], [3, 1, 2] |> sort |> reverse, 1 + 1 === 2, True --> False --> False)
  print (2 + 3 `times` 4, (compare `on` abs) (-3) 2, (negate .: (+)) 1 2, "abc" ! 1, Nothing ? 1, 9 |-- 2, True ⊕ False)
  print (local, shadowed)
  print (- 2 ^ 2, - 7 `mod` 3, (-7) `mod` 3, - 1 + 2, 1 - (-1), - (- 3), 2 ^ 3 ^ 2, 10 - 2 - 3, 1 == - 1)
  print (map (`div` 2) [7, -7], map (2 `div`) [1, -3], map (subtract 1) [1], map (1 -) [1], map (+ (-1)) [1])
  print (map ($ 3) [(+ 1), (2 ^), (^ 2), negate . abs, (`mod` 2) . (+ 1)], (: []) 1, (1 :) [], (,) 1 2, (,,) 1 2 3)
  print ((+ 2 * 3) 1, (2 * 3 +) 1, (++ "a" ++ "b") "c", (.) (+ 1) (* 2) 3, (map . map) succ ["ab"], ((+ 1) .) (* 2) 4)
  print (N 1 :+: N (-2) :+: N 3, (N 1 :+: N 2) :+: N 3, N 1 `Times` N 2 `Times` N 3, (:-:) (N 1) (N 2), Neg (N 1 :+: N 2))
  print (zipWith (:+:) [N 1] [N 2], map (`Times` N 0) [N 1], foldr1 (:-:) [N 1, N 2, N 3], Just (N 1 `Times` N 2))
  print (1 + if True then 1 else 2 + 3, 2 * let x = 3 in x + 1, [1, 2] ++ case 1 of _ -> [3])
  print $ sum . map (\x -> x * x) . filter odd $ [1 .. 9]
  print $! length $ 'a' : 'b' : "c" ++ "d"
  print (Prelude.map (Prelude.+ 1) [1], 7 `Prelude.div` 2, Data.List.sort [2, 1], Main.local)
  print (1 `elem` [1] && not (2 `elem` [1]) || undefined, 3 `notElem` [1, 2] ++ [4], [1, 2, 3] !! 1 + 1)
