-- Ackermann's function (Amtoft 1993, example 2.1.3).
--   atonce specialize ack.hs -e 'ack 2 n'

ack :: Integer -> Integer -> Integer
ack 0 n = n + 1
ack m 0 = ack (m - 1) 1
ack m n = ack (m - 1) (ack m (n - 1))

main :: IO ()
main = print (ack 2 3)
