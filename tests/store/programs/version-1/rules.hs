fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

main = print (fib 100, llm "sample", llm "sample")
