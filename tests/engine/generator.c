#include "tests/engine/generator.h"

#include <string.h>

enum { FUNCTIONS = 4, BODY_DEPTH = 4 };

// The types are I, a number; L, a list of numbers; P, a pair of those two; and F, a function on numbers.
// In a form, `$T` is an expression of type T and `#` a digit. `@T` binds a new variable, which is in scope from there
// to the end of the form; `!T` does so once the next expression is written; `^` is the variable bound last.
static const char *const numbers[] = {
    "($I + $I)",
    "($I - $I)",
    "(($I * $I) `mod` 7)",
    "($I `div` $I)",
    "(mark # + $I)",
    "(mark # + $I)",
    "(head $L)",
    "(sum (take # $L))",
    "(length (take # $L))",
    "(fst $P)",
    "($F $I)",
    "($F ($F $I))",
    "((\\z xs g -> foldr g z xs) $I (take # $L) (\\@I @I -> $I))",
    NULL,
};
static const char *const lists[] = {
    "($I : $L)",   "($I : $L)",           "[$I, $I]",    "[$I ..]",     "(let @L = $I : $I : ^ in ^)",
    "(map $F $L)", "(iterate $F $I)",     "(take # $L)", "(drop 1 $L)", "(take # $L ++ $L)",
    "(snd $P)",    "(zipWith (+) $L $L)", NULL,
};
static const char *const pairs[] = {"($I, $L)", "($I, $L)", "(let !I = $I in (^, [^]))", NULL};
static const char *const functions[] = {
    "(\\@I -> $I)", "(\\@I -> $I)", "(+ $I)",
    "($F . $F)",    "(const $I)",   "(let { go @I | ^ <= 0 || ^ > 5 = $I | otherwise = $I + go (^ - 1) } in go)",
    NULL,
};

// `$T` is here the type that is asked for.
static const char *const of_any_type[] = {
    "(if $I < $I then $T else $T)",
    "(if even $I then $T else $T)",
    "(if take 2 $L == take 2 $L then $T else $T)",
    "(let !I = $I in $T)",
    "(let !L = $L in $T)",
    "(let !F = $F in $T)",
    "($I `seq` $T)",
    "(case $L of { [] -> $T; @I : @L -> $T })",
    "(case $L of { 0 : _ -> $T; [_] -> $T; [] -> $T; _ : @I : _ -> $T })",
    "(case $P of { (@I, @L) -> $T })",
    "(case $P of { ~(@I, @L) -> $T })",
    NULL,
};

static const char types[] = "ILPF";

typedef struct {
    GRand *random;
    GString *text;
    GPtrArray *scope; // names, each starting with its type in lower case
    unsigned names;
    char results[FUNCTIONS];
    const char *count; // the first argument of a call; NULL where there may be none
} Generator;

static void write_expression(Generator *generator, char type, unsigned depth);

static unsigned below(const Generator *generator, unsigned bound)
{
    return (unsigned)g_rand_int_range(generator->random, 0, (gint32)bound);
}

static void write_form(Generator *generator, const char *form, char type, unsigned depth)
{
    guint outer = generator->scope->len;
    char *last = NULL;
    char *waiting = NULL;
    for (; *form; form++) {
        if (*form == '$') {
            form++;
            write_expression(generator, (char)(*form == 'T' ? type : *form), depth);
            if (waiting)
                g_ptr_array_add(generator->scope, g_steal_pointer(&waiting));
        } else if (*form == '@' || *form == '!') {
            last = g_strdup_printf("%c%u", g_ascii_tolower(form[1]), generator->names++);
            g_string_append(generator->text, last);
            if (*form++ == '@')
                g_ptr_array_add(generator->scope, last);
            else
                waiting = last;
        } else if (*form == '^') {
            g_string_append(generator->text, last);
        } else {
            g_string_append_c(generator->text, (char)(*form == '#' ? '0' + below(generator, 5) : (unsigned)*form));
        }
    }
    g_ptr_array_set_size(generator->scope, (gint)outer);
}

static void write_leaf(Generator *generator, char type)
{
    static const char *const constants[] = {"#", "[#, #, #]", "(#, [#])", "(* #)"};
    if (below(generator, 70) == 0) {
        write_form(generator, below(generator, 3) ? "(error \"e#\")" : "undefined", type, 0);
        return;
    }
    for (unsigned tries = 0; tries < 8 && generator->scope->len > 0; tries++) {
        const char *name = generator->scope->pdata[below(generator, generator->scope->len)];
        if (g_ascii_toupper(*name) == type) {
            g_string_append(generator->text, name);
            return;
        }
    }
    write_form(generator, constants[strchr(types, type) - types], type, 0);
}

static void write_call(Generator *generator, unsigned function, unsigned depth)
{
    g_string_append_printf(generator->text, "(f%u %s", function, generator->count);
    write_form(generator, " $I $L $F)", 0, depth);
}

static void write_expression(Generator *generator, char type, unsigned depth)
{
    static const char *const *const forms_by_type[] = {numbers, lists, pairs, functions};
    unsigned function = below(generator, FUNCTIONS);
    if (depth > 0 && generator->count && generator->results[function] == type && below(generator, 4) > 0) {
        write_call(generator, function, below(generator, 3) ? 0 : 1);
    } else if (depth == 0 || below(generator, 6) == 0) {
        write_leaf(generator, type);
    } else {
        const char *const *forms = below(generator, 3) ? forms_by_type[strchr(types, type) - types] : of_any_type;
        write_form(generator, forms[below(generator, g_strv_length((char **)forms))], type, depth - 1);
    }
}

// Each call counts its first argument down, so that most programs end.
static void write_function(Generator *generator, unsigned function)
{
    char type = generator->results[function];
    g_string_append_printf(generator->text, "f%u i_n i_x l_xs f_g\n  | i_n <= 0 = ", function);
    generator->count = NULL;
    write_expression(generator, type, 2);
    g_string_append(generator->text, "\n  | otherwise = ");
    generator->count = below(generator, 4) ? "(i_n - 1)" : "(i_n - 2)";
    write_expression(generator, type, BODY_DEPTH);
    g_string_append_c(generator->text, '\n');
}

char *generate_program(GRand *random)
{
    static const char *const parameters[] = {"i_n", "i_x", "l_xs", "f_g"};
    static const char *const observers[] = {"id", "take 4", "(\\(a, b) -> (a, take 3 b))", "($ 2)"};
    g_autoptr(GPtrArray) scope = g_ptr_array_new_with_free_func(g_free);
    Generator generator = {random, g_string_new(NULL), scope, FUNCTIONS, {'I', 'L'}, NULL};
    for (unsigned i = 2; i < FUNCTIONS; i++)
        generator.results[i] = types[below(&generator, 4)];
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        g_ptr_array_add(scope, g_strdup(parameters[i]));
    for (unsigned i = 0; i < FUNCTIONS; i++)
        write_function(&generator, i);

    g_ptr_array_set_size(scope, 1);
    generator.count = "i_n";
    g_string_append(generator.text, "result = [(0");
    for (unsigned i = 0; i < 2; i++) {
        unsigned function = below(&generator, FUNCTIONS);
        g_string_append_printf(generator.text, ", %s ", observers[strchr(types, generator.results[function]) - types]);
        write_call(&generator, function, 1);
    }
    g_string_append(generator.text, ") | i_n <- [1, 3, 2, 5, 3, 5]]\n");
    return g_string_free(generator.text, FALSE);
}
