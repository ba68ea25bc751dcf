module Data.Ratio (Ratio, Rational, (%), numerator, denominator, approxRational) where

import Base

numerator, denominator :: Ratio a -> a
numerator (m :% _) = m
denominator (_ :% n) = n

-- The ratio with the smallest terms that is within `tolerance` of x.
approxRational :: RealFrac a => a -> a -> Rational
approxRational x tolerance = simplest (toRational x - width) (toRational x + width)
  where
    width = abs (toRational tolerance)

    -- Both ends share a continued fraction, up to where an integer lies between them.
    simplest :: Rational -> Rational -> Rational
    simplest low high
      | high < 0 = negate (simplest (negate high) (negate low))
      | low <= 0 = 0
      | whole == low = low
      | whole + 1 <= high = whole + 1
      | otherwise = whole + recip (simplest (recip (high - whole)) (recip (low - whole)))
      where
        whole = fromInteger (floor low)
