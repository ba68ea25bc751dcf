-- Blocks that end at a token that cannot continue them, and other corners of the layout rule.
data R = R {a :: Int, b :: IO ()}

classify :: Int -> String
classify n = case n of
  0 -> zero
  m | let k = m * 2, k > 10, Just c <- lookup k table -> c
    | even m -> "even"
  _ -> "other"
  where
    zero = "zero"
    table = [(12, "dozen")]

aligned :: Maybe Int -> IO ()
aligned m = do
  print 0
  case m of
    Nothing -> return ()
    Just n -> do
    print n
    print (n + 1)

tabs :: Int
tabs = x + y
  where	x = 1
        y = 2

main :: IO ()
main = do
  print (let x = 1; y = 2 in x + y, [z | let w = 3, z <- [w, w]], (case 1 of n -> n), [case 1 of n -> n .. 3])
  let r = R {a = case 1 of n -> n + 1, b = do print 1; print 2}
  b r
  if a r > 1
  then do putStrLn "yes"
  else do putStrLn "no"
  do print 3
     print 4
     >> print 5
  do print 6
     :: IO ()
  let {p = 1
  ; q = 2}
  let
  print (p + q, map classify [0, 6, 4, 3], tabs) ; ; aligned (Just 7)
  where
