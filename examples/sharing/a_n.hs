-- The family from Amtoft's thesis (1993, chapter 3) on which even fully lazy evaluation is exponential:
--
--   A(0) = \x. I     A(n) = \h. (\w. w h (w w)) A(n-1)     B(n) = A(n) I
--
-- A(n) never looks at h, so one derived rule for each n is enough, and `ultimate` is linear.
--
-- Try:
--   atonce run examples/sharing/a_n.hs -s fully-lazy --stats -
--   atonce run examples/sharing/a_n.hs -s ultimate --stats -
--   atonce run examples/sharing/a_n.hs -s ultimate -e 'identityOn 1000'

-- `w w` has no simple type, so functions are wrapped, and GHC accepts the file too.
data Term = Fun (Term -> Term) | Number Int

apply :: Term -> Term -> Term
apply (Fun f) x = f x

identity :: Term
identity = Fun (\x -> x)

a :: Int -> Term
a 0 = Fun (\_ -> identity)
a n = Fun (\h -> body h (a (n - 1)))

body :: Term -> Term -> Term
body h w = apply (apply w h) (apply w w)

-- B(n) is the identity, so this is n.
identityOn :: Int -> Int
identityOn n = case apply (apply (a n) identity) (Number n) of
  Number k -> k

main :: IO ()
main = print (identityOn 16)
