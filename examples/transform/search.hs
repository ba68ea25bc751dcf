-- The naive string matcher, from the library's parts. For a known pattern it becomes a Knuth-Morris-Pratt automaton.
--   atonce specialize search.hs -e 'search "aab" text'
import Data.List (isPrefixOf, tails)

search :: String -> String -> Bool
search p s = any (p `isPrefixOf`) (tails s)

main :: IO ()
main = print (search "abab" "abaabab", search "abab" "abaaba")
