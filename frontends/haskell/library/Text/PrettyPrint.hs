-- Documents that choose their own line breaks, with the combinators of Hughes and Peyton Jones.
module Text.PrettyPrint
  ( Doc, empty, isEmpty, text, ptext, sizedText, zeroWidthText, char, int, integer, float, double, rational
  , semi, comma, colon, space, equals, lparen, rparen, lbrack, rbrack, lbrace, rbrace
  , parens, brackets, braces, quotes, doubleQuotes
  , (<>), (<+>), ($$), ($+$), hcat, hsep, vcat, sep, cat, fsep, fcat, nest, hang, punctuate
  , render, renderStyle, Style (..), style, Mode (..), fullRender, TextDetails (..)
  ) where

import qualified Base

infixl 6 <>, <+>
infixl 5 $$, $+$

-- A first part is never Empty. The others may be, so that they need not be evaluated before their turn.
data Doc
  = Empty
  | Text !Int TextDetails -- with its width
  | Nest !Int Doc
  | Beside Doc Bool Doc -- whether a space comes between
  | Above Doc Bool Doc -- whether the second may start on the last line of the first
  | Group Wrapping Bool Doc [Doc]

-- Whether a group's parts go on one line all together, or as many as fit.
data Wrapping = Together | Filled

data TextDetails = Chr !Char | Str String | PStr String deriving (Eq, Show)

instance Show Doc where
  showsPrec _ doc rest = render doc ++ rest

instance Eq Doc where
  a == b = render a == render b

instance Semigroup Doc where
  a <> b = joined Beside False a b

instance Monoid Doc where
  mempty = Empty

-- Pieces

empty :: Doc
empty = Empty

isEmpty :: Doc -> Bool
isEmpty Empty = True
isEmpty _ = False

text, ptext, zeroWidthText :: String -> Doc
text s = sizedText (length s) s
ptext s = Text (length s) (PStr s)
zeroWidthText = sizedText 0

sizedText :: Int -> String -> Doc
sizedText width s = Text width (Str s)

char :: Char -> Doc
char c = Text 1 (Chr c)

int :: Int -> Doc
int = text . show

integer :: Integer -> Doc
integer = text . show

float :: Float -> Doc
float = text . show

double :: Double -> Doc
double = text . show

rational :: Rational -> Doc
rational = text . show

semi, comma, colon, space, equals, lparen, rparen, lbrack, rbrack, lbrace, rbrace :: Doc
semi = char ';'
comma = char ','
colon = char ':'
space = char ' '
equals = char '='
lparen = char '('
rparen = char ')'
lbrack = char '['
rbrack = char ']'
lbrace = char '{'
rbrace = char '}'

parens, brackets, braces, quotes, doubleQuotes :: Doc -> Doc
parens doc = lparen <> doc <> rparen
brackets doc = lbrack <> doc <> rbrack
braces doc = lbrace <> doc <> rbrace
quotes doc = char '\'' <> doc <> char '\''
doubleQuotes doc = char '"' <> doc <> char '"'

-- Combining them

(<>), (<+>), ($$), ($+$) :: Doc -> Doc -> Doc
(<>) = (Base.<>)
(<+>) = joined Beside True
($$) = joined Above True
($+$) = joined Above False

joined :: (Doc -> Bool -> Doc -> Doc) -> Bool -> Doc -> Doc -> Doc
joined join flag first second = if isEmpty first then second else join first flag second

hcat, hsep, vcat, sep, cat, fsep, fcat :: [Doc] -> Doc
hcat = foldr (<>) Empty
hsep = foldr (<+>) Empty
vcat = foldr ($$) Empty
sep = grouped Together True
cat = grouped Together False
fsep = grouped Filled True
fcat = grouped Filled False

grouped :: Wrapping -> Bool -> [Doc] -> Doc
grouped wrapping isSpaced docs = case filter (not . isEmpty) docs of
  first : others -> Group wrapping isSpaced first others
  [] -> Empty

nest :: Int -> Doc -> Doc
nest depth doc = if isEmpty doc then Empty else Nest depth doc

hang :: Doc -> Int -> Doc -> Doc
hang first depth second = sep [first, nest depth second]

punctuate :: Doc -> [Doc] -> [Doc]
punctuate mark (first : others@(_ : _)) = (first <> mark) : punctuate mark others
punctuate _ short = short

-- Laying out

-- A Break starts a line at its column. A layout is Stuck where it would break a line that must stay whole.
data Layout = Put !Int TextDetails Layout | Break !Int Layout | Stuck | End

-- The number of the current line, the column of its first text, and the column that it has reached.
data Cursor = Cursor !Int !Int !Int

-- The indentation of a document's first line.
lead :: Doc -> Int
lead (Nest depth doc) = depth + lead doc
lead (Beside doc _ _) = lead doc
lead (Above doc _ _) = lead doc
lead (Group _ _ doc _) = lead doc
lead _ = 0

-- `fits` takes the cursor and the layout that follows if a group stays on its line.
layout :: (Cursor -> Layout -> Bool) -> Doc -> Layout
layout fits whole = place False 0 whole (const End) (Cursor 0 (lead whole) (lead whole))
  where
    -- The cursor is already where the document's first text goes, and `origin` is what its nesting is measured from.
    place :: Bool -> Int -> Doc -> (Cursor -> Layout) -> Cursor -> Layout
    place isFlat !origin doc next cursor@(Cursor line start column) = case doc of
      Empty -> next cursor
      Text width details -> Put width details (next (Cursor line start (column + width)))
      Nest depth inner -> place isFlat (origin + depth) inner next cursor
      Beside first isSpaced second -> place isFlat origin first (beside isFlat isSpaced second next) cursor
      Above first overlaps second -> place isFlat origin first (below isFlat overlaps origin second next) cursor
      Group wrapping isSpaced first others -> place isFlat origin first (continue others) cursor
        where
          continue [] after = next after
          continue rest@(second : later) after@(Cursor reached _ _)
            | isFlat || reached == line && fits after across = across
            | otherwise = below False True origin downwards next after
            where
              (across, downwards) = case wrapping of
                Together -> (beside True isSpaced (foldr (joined Beside isSpaced) Empty rest) next after, vcat rest)
                Filled -> (beside True isSpaced second (continue later) after, Group Filled isSpaced second later)

    beside _ _ Empty next cursor = next cursor
    beside isFlat True doc next cursor = place isFlat 0 space (beside isFlat False doc next) cursor
    beside isFlat False doc next cursor@(Cursor _ _ column) = place isFlat (column - lead doc) doc next cursor

    below _ _ _ Empty next cursor = next cursor
    below isFlat overlaps origin doc next cursor@(Cursor line _ column)
      | overlaps && column < target = place isFlat 0 (text (replicate (target - column) ' ')) rest cursor
      | isFlat = Stuck
      | otherwise = Break target (rest (Cursor (line + 1) target target))
      where
        target = origin + lead doc
        rest = place isFlat origin doc next

-- Whether the rest of the line takes no more than this room.
isWithin :: Int -> Layout -> Bool
isWithin room rest = room >= 0 && case rest of
  Put width _ more -> isWithin (room - width) more
  Stuck -> False
  _ -> True

-- Rendering

data Mode = PageMode | ZigZagMode | LeftMode | OneLineMode deriving (Eq, Show)
data Style = Style {mode :: Mode, lineLength :: Int, ribbonsPerLine :: Float} deriving (Eq, Show)

style :: Style
style = Style PageMode 100 1.5

render :: Doc -> String
render = renderStyle style

renderStyle :: Style -> Doc -> String
renderStyle (Style manner width ribbons) = fullRender manner width ribbons onto ""
  where
    onto (Chr c) rest = c : rest
    onto (Str s) rest = s ++ rest
    onto (PStr s) rest = s ++ rest

fullRender :: Mode -> Int -> Float -> (TextDetails -> a -> a) -> a -> Doc -> a
fullRender manner width ribbons put end doc = if isEmpty doc then end else indented 0 (lead doc) (layout fits doc)
  where
    -- The most text that a line may hold after its indentation.
    ribbon = round (fromIntegral width / ribbons)

    fits (Cursor _ start column) = case manner of
      LeftMode -> isWithin maxBound
      OneLineMode -> const False
      _ -> isWithin (min (page - start) ribbon - (column - start))
    page = if manner == ZigZagMode then maxBound else width

    -- In ZigZagMode, a row of slashes marks where the lines after it are moved sideways to stay on the page.
    step = (width - ribbon) `quot` 2
    indented shift column rest = case manner of
      ZigZagMode
        | column + shift >= width - ribbon -> marked '/' (from (shift - step))
        | column + shift < 0 -> marked '\\' (from (shift + step))
      LeftMode -> written shift rest
      OneLineMode -> written shift rest
      _ -> from shift
      where
        from moved = put (Str (replicate (column + moved) ' ')) (written moved rest)
        marked c after = foldr put after [Chr '\n', Str (replicate step c), Chr '\n']

    written shift (Put _ details rest) = put details (written shift rest)
    written shift (Break column rest) = put (Chr separator) (indented shift column rest)
    written _ _ = end
    separator = if manner == OneLineMode then ' ' else '\n'
