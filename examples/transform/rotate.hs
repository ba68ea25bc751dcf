-- Each letter becomes the next one, and the program does that twice (Amtoft 1993, example 2.1.2).

data Letter = A | B | C deriving (Eq, Show)

f :: [Letter] -> [Letter]
f []      = []
f (A : x) = B : f x
f (B : x) = C : f x
f (C : x) = A : f x

twice :: [Letter] -> [Letter]
twice letters = f (f letters)

main :: IO ()
main = print (twice [A, B, C, C])
