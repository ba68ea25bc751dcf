-- Data.Maybe.

data Maybe a = Nothing | Just a

maybe z _ Nothing = z
maybe _ f (Just x) = f x

isJust (Just _) = True
isJust Nothing = False

isNothing m = not (isJust m)

fromJust (Just x) = x
fromJust Nothing = error "Maybe.fromJust: Nothing"

fromMaybe z Nothing = z
fromMaybe _ (Just x) = x

listToMaybe [] = Nothing
listToMaybe (x : _) = Just x

maybeToList Nothing = []
maybeToList (Just x) = [x]

catMaybes list = [x | Just x <- list]
mapMaybe f list = [y | x <- list, Just y <- [f x]]
