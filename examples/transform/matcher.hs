-- The naive string matcher, which after a mismatch starts again one letter further on.
-- For a known pattern it becomes a Knuth-Morris-Pratt automaton, which never goes back in the text.
--   atonce specialize matcher.hs -e 'occurs "abab" text'

occurs :: String -> String -> Bool
occurs pat text
  | starts pat text = True
  | otherwise       = case text of
      []       -> False
      _ : rest -> occurs pat rest

starts :: String -> String -> Bool
starts []       _        = True
starts _        []       = False
starts (p : ps) (c : cs) = c == p && starts ps cs

main :: IO ()
main = print (occurs "abab" "abaabab", occurs "abab" "abaaba")
