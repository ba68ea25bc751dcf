#include "frontends/haskell/translate/unknown.h"

#include <string.h>

#include "core/spelling.h"
#include "frontends/haskell/translate/scope.h"

// What GHC's Prelude has and ours has not. A blank stands on both sides of each name.
static const struct {
    const char *names, *reason;
} left_out[] = {
    {" / recip fromRational toRational ", "there are no fractions; 'div' divides integers"},
    {" pi exp log sqrt ** ^^ logBase sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh truncate round "
     "ceiling floor properFraction realToFrac isNaN isInfinite floatRadix floatDigits floatRange decodeFloat "
     "encodeFloat exponent significand scaleFloat isDenormalized isNegativeZero isIEEE ",
     "there are no floating-point numbers"},
    {" fmap <$> <$ <*> <* *> >>= =<< fail mapM sequence sequenceA traverse foldMap mempty mappend mconcat <> minBound "
     "maxBound toEnum readList ",
     "it needs a type class"},
    {" return pure ", "it needs a type class, but for the empty action 'return ()'"},
    {" getLine getChar getContents readLn readIO readFile writeFile appendFile ioError userError ",
     "a program reads its input with 'interact', and writes with 'print', 'putStr' and 'putStrLn'"},
};

static const char *reason_left_out(const HsName *name)
{
    g_autofree char *word = g_strdup_printf(" %s ", name->text);
    for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++) {
        if (strstr(left_out[i].names, word))
            return left_out[i].reason;
    }
    return NULL;
}

char *hs_spelling_hint(const HsContext *context, const HsName *name)
{
    Spelling spelling = {.wanted = name->text};
    GHashTableIter iterator;
    gpointer value;
    g_hash_table_iter_init(&iterator, context->names);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        const HsName *other = value;
        if (other != name && hs_is_public(other))
            spelling_offer(&spelling, other->text);
    }
    return spelling_hint(&spelling);
}

void hs_fail_unknown(HsContext *context, const HsTree *use)
{
    if (context->error)
        return;
    const HsName *name = use->name;
    const HsName *plain = name->qualifier ? name->unqualified : name;
    const char *reason = reason_left_out(plain);
    if (name->qualifier && name->qualifier->module == HS_NO_MODULE) {
        hs_fail(context, use->span,
                "'%s' needs a module called %s, and none is imported; to compose, put blanks around '.'", name->text,
                name->qualifier->text);
    } else if (reason) {
        hs_fail(context, use->span, "'%s' is not supported: %s", name->text, reason);
    } else {
        g_autofree char *hint = hs_spelling_hint(context, plain);
        hs_fail(context, use->span, "%s'%s' is not defined%s", use->kind == TREE_CONSTRUCTOR ? "the constructor " : "",
                name->text, hint);
    }
}
