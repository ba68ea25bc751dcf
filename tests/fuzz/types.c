// Checks the input as a program, and then its first line, after "--", as an expression. It has a small library of its
// own in place of the embedded one, because reading that would take nearly all of each run.
#include "frontends/haskell/names/library.h"
#include "tests/fuzz/fuzz.h"
#include "tests/types/checking.h"

static char base[] = "data Bool = False | True deriving (Eq, Ord, Show)\n"
                     "data Maybe a = Nothing | Just a deriving (Eq, Ord, Show, Functor)\n"
                     "data Int; data Integer; data Char; data Double; data IO a; data ST s a; data STRef s a\n"
                     "type String = [Char]\n"
                     "infixr 0 $; infixl 1 >>=; infix 4 ==, <; infixl 6 +; infixr 9 .\n"
                     "class Eq a where (==) :: a -> a -> Bool\n"
                     "class Eq a => Ord a where (<) :: a -> a -> Bool\n"
                     "class Show a where show :: a -> String\n"
                     "class Read a where read :: String -> a\n"
                     "class Num a where (+), (-) :: a -> a -> a\n"
                     "class Num a => Fractional a where (/) :: a -> a -> a\n"
                     "class Enum a where\n"
                     "  enumFrom :: a -> [a]; enumFromTo, enumFromThen :: a -> a -> [a]\n"
                     "  enumFromThenTo :: a -> a -> a -> [a]\n"
                     "class Functor f where fmap :: (a -> b) -> f a -> f b\n"
                     "class Foldable t where length :: t a -> Int\n"
                     "class (Functor t, Foldable t) => Traversable t\n"
                     "class Functor m => Monad m where return :: a -> m a; (>>=) :: m a -> (a -> m b) -> m b\n"
                     "class Monad m => MonadFail m\n"
                     "instance Eq Int; instance Ord Int; instance Show Int; instance Num Int; instance Enum Int\n"
                     "instance Eq Integer; instance Ord Integer; instance Show Integer; instance Num Integer\n"
                     "instance Eq Double; instance Show Double; instance Num Double; instance Fractional Double\n"
                     "instance Eq Char; instance Show Char; instance Show (); instance Read Integer\n"
                     "deriving instance Eq a => Eq [a]; instance Show a => Show [a]\n"
                     "deriving instance (Eq a, Eq b) => Eq (a, b); instance (Show a, Show b) => Show (a, b)\n"
                     "instance Functor []; instance Foldable []; instance Traversable []; instance Monad []\n"
                     "instance Functor IO; instance Monad IO; instance MonadFail IO; instance Monad Maybe\n"
                     "instance Functor (ST s); instance Monad (ST s)\n"
                     "($) :: (a -> b) -> a -> b; (.) :: (b -> c) -> (a -> b) -> a -> c; id :: a -> a\n"
                     "const :: a -> b -> a; undefined :: a; not :: Bool -> Bool; otherwise :: Bool\n"
                     "print :: Show a => a -> IO (); putStrLn :: String -> IO (); getLine :: IO String\n"
                     "runST :: ST s a -> a; newSTRef :: a -> ST s (STRef s a); readSTRef :: STRef s a -> ST s a\n";

static char prelude[] = "module Prelude (module Base) where\nimport Base\n";

const HsLibraryFile hs_typed_library[] = {
    {"Base", {"Base", base, sizeof base - 1}},
    {"Prelude", {"Prelude", prelude, sizeof prelude - 1}},
    {0},
};
const HsLibraryFile hs_untyped_library[] = {{0}};

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(Source) source = source_new("in", bytes, length, NULL);
    if (!source)
        return;
    g_auto(Checking) checking = checking_begin(source->text);
    if (checking.context->error) {
        g_assert_error(checking.context->error, ATONCE_ERROR, ERROR_SOURCE);
        g_assert_true(g_str_has_prefix(checking.context->error->message, "in:"));
        return;
    }
    if (!g_str_has_prefix(source->text, "--"))
        return;
    g_autofree char *line = g_strndup(source->text + 2, strcspn(source->text + 2, "\n"));
    g_free(checking_type_of(&checking, line));
    HsEntity *value = hs_world_expression(checking.world, checking_source(&checking, "it", line), false);
    hs_check_expression(checking.checker, value, true);
    g_clear_error(&checking.context->error);

    g_autofree char *type = checking_type_of(&checking, "'a'");
    g_assert_cmpstr(type, ==, "Char");
}
