\documentclass{article}
\begin{document}
\begin{code}
main :: IO ()
main = print (double 21)
\end{code}
Prose may touch this kind of code: main = undefined.
\begin{code}
double :: Int -> Int
double n
  | n
    > 0 = 2 * n
\end{code}
\end{document}
