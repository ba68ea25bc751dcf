-- Walks a binary tree, with a stack of the subtrees that are still to be visited. No two calls are equal, so remembering
-- whole calls is of no use; but what happens above the stack depends on the depth alone.
--   atonce tune stack.hs

visit :: Int -> [Int] -> String
visit 0     stack = resume stack
visit depth stack = visit (depth - 1) (depth - 1 : stack)

resume :: [Int] -> String
resume []              = "done"
resume (depth : stack) = visit depth stack

main :: IO ()
main = putStrLn (visit 4 [])
