{-# LANGUAGE CPP #-}
#if __GLASGOW_HASKELL__ >= 800
{-# LANGUAGE LambdaCase #-}
#endif
#define SIZE (2 + \
   STEP)
#define STEP 3 /* a comment */
#define EMPTY
#define say putStrLn

main :: IO ()
main = do
#ifdef SIZE
  print (SIZE * 2 EMPTY, "SIZE", '"', STEP)
#else
  this is not Haskell "
#  if 1 / 0
#  error unreachable
#  endif
#endif
#undef SIZE
#if defined(SIZE) || !defined STEP
  say "one"
#elif MIN_VERSION_base(4,16,0)
  say "two"
#elif MIN_VERSION_base(4, 15, 0) && STEP * 2 - 1 == 5 && !UNKNOWN && (0 && 1 / 0 || 0x10 >> 4)
  say "three"
#elif 1
  say "four"
#else
  say "five"
#endif
#ifndef mingw32_HOST_OS
  (\case () -> say "six") ()
#endif
