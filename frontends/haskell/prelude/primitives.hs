-- What the machine and runtime/ supply. A signature with no equation declares a primitive; its type is not read.

data Bool = False | True
data Ordering = LT | EQ | GT

(+), (-), (*), quot, rem, div, mod :: Integer -> Integer -> Integer
(==), (/=), (<), (<=), (>), (>=) :: a -> a -> Bool
compare :: a -> a -> Ordering
seq :: a -> b -> b

ord, _category, toUpper, toLower, toTitle, _digits, _raise :: text
_shape, _isInteger, _isCharacter, fromEnum, _lastLike, _like, _onto, _strictlyOnto :: values
_store, _storeAtOnce, _elementAt, _size, _element, _position, _addChange, _replace, _groupChanges :: arrays
