-- The seven classes that Haskell 2010 derives.
import Control.Exception
import Data.Ix
import Text.Read (readMaybe)

infixr 5 :+
infix 4 `Is`

data Colour = Red | Green | Blue deriving (Eq, Ord, Show, Read, Enum, Bounded, Ix)
data Unit = Unit {} deriving (Eq, Ord, Show, Read, Enum, Bounded, Ix)
data Cell = Cell Colour Bool deriving (Eq, Ord, Show, Read, Bounded, Ix)
newtype Age = Age {years :: Int} deriving (Eq, Ord, Show, Read, Bounded, Ix)
data Term a
  = Nil
  | a :+ Term a
  | Int `Is` Double
  | (:\) Int a
  | Größe' {(%%) :: Int, x' :: Maybe a}
  | (:*) {y :: [a]}
  | End
  deriving (Eq, Ord, Show, Read)
data Real2 = Real2 Double Double deriving (Eq, Ord)
data Rose f = Rose Int [Rose f] deriving (Eq, Show)

terms :: [Term Int]
terms = [Nil, 1 :+ (-2) :+ Nil, 1 :+ End, (-1) `Is` (-0.5), (:\) (-1) 2, Größe' (-1) (Just (-2)), (:*) [1], End]

attempt :: Show a => a -> IO ()
attempt x = (evaluate x >>= print) `catch` \(ErrorCall why) -> putStrLn why

main :: IO ()
main = do
  mapM_ (\t -> putStrLn (show t ++ "   " ++ show (Just t))) terms
  print (Just Unit, Just (Age 3), (Red, -1, ()), Rose 1 [Rose 2 []])
  print (read (show terms) == terms, read (show (map Just terms)) == map Just terms)
  print (map readMaybe [" ( ( Red ) ) ", "Redder", "Red Red", "(Red", "", "red"] :: [Maybe Colour])
  print (map readMaybe ["Just Age {years = -1}", "Just (Age{years=1})", "Just (Age 1)", "Just (Age {})"] :: [Maybe (Maybe Age)])
  print (map readMaybe ["1 :+ 2 :+ Nil", "1 :+ (2 :+ Nil)", "(:+) 1 Nil", "1`Is`2"] :: [Maybe (Term Int)])
  print (map readMaybe ["Just Cell Red True", "Just (Cell Red True)"] :: [Maybe (Maybe Cell)])
  print (reads "((1, ( ), Blue)) rest" :: [((Int, (), Colour), String)])
  mapM_ (\a -> putStrLn [head (show (compare a b)) | b <- terms]) terms
  print ([a == b | a <- terms, b <- terms] == [i == j | i <- [1 .. 8], j <- [1 .. 8]], maximum terms, Unit <= Unit)
  print [f (Real2 a b) (Real2 1 1) | (a, b) <- [(0 / 0, 1), (1, 0 / 0), (1, 1)], f <- [(<), (<=), (>), (>=), (==)]]
  print (Cell Red undefined < Cell Blue undefined, (1 :+ undefined) == (2 :+ undefined))
  print ([Red ..], [Blue, Green ..], [Red, Blue ..], [Blue .. Red], [Red, Green .. Green], take 3 [Red, Red ..], [Unit ..])
  print (succ Red, pred Blue, fromEnum Blue, toEnum 1 :: Colour)
  mapM_ attempt [succ Blue, pred Red, toEnum 3, toEnum (-1)]
  mapM_ attempt [succ True, pred False, toEnum 2]
  print (minBound :: Colour, maxBound :: Cell, minBound :: Age, maxBound :: (Unit, Bool))
  print (range (Green, Blue), index (Green, Blue) Blue, inRange (Red, Green) Blue, rangeSize (Blue, Red))
  let limits = (Cell Green False, maxBound)
  print (range limits, map (index limits) (range limits), inRange limits minBound, rangeSize limits, range (Age 1, Age 2))
  mapM_ attempt [index (Red, Green) Blue, index limits minBound]
