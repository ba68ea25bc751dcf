-- Lines on standard error when a value is evaluated. How often that happens is up to the strategy.
module Debug.Trace (trace, traceId, traceShow, traceShowId, traceM, traceShowM, traceIO) where

import Base

_trace :: String -> a -> a -- the string is evaluated in full

trace :: String -> a -> a
trace message x = _trace (_text message) x

traceId :: String -> String
traceId message = trace message message

traceShow :: Show a => a -> b -> b
traceShow shown x = trace (show shown) x

traceShowId :: Show a => a -> a
traceShowId x = traceShow x x

traceM :: Applicative f => String -> f ()
traceM message = trace message (pure ())

traceShowM :: (Show a, Applicative f) => a -> f ()
traceShowM shown = traceM (show shown)

traceIO :: String -> IO ()
traceIO message = Write' 2 (message ++ "\n")
