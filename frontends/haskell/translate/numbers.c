// Numeric literals, negation and conversions. At the types that the machine has, these need no method.
#include <stdlib.h>
#include <string.h>

#include "frontends/haskell/translate/desugar.h"
#include "graph/integer.h"
#include "graph/real.h"

enum { LARGEST_EXPONENT = 1000000 }; // of a fraction that is written out as a ratio

typedef enum { NUMBER_OTHER, NUMBER_INT, NUMBER_INTEGER, NUMBER_DOUBLE, NUMBER_FLOAT, NUMBER_RATIONAL } NumberType;

static NumberType type_of(HsTranslator *translator, HsDictionary *dictionary)
{
    static const char *const names[] = {
        [NUMBER_INT] = "Int", [NUMBER_INTEGER] = "Integer", [NUMBER_DOUBLE] = "Double", [NUMBER_FLOAT] = "Float"};
    dictionary = hs_underlying(translator, dictionary);
    const HsInstance *instance = hs_instance_of(dictionary);
    const HsEntity *type = instance && instance->unit->is_library ? hs_instance_type(instance) : NULL;
    for (NumberType number = NUMBER_INT; number <= NUMBER_FLOAT; number++) {
        if (hs_is_base(translator, type, names[number]))
            return number;
    }
    HsDictionaries arguments = dictionary->key.arguments;
    const HsInstance *inner = arguments.count == 1 ? hs_instance_of(arguments.items[0]) : NULL;
    bool is_rational =
        hs_is_base(translator, type, "Ratio") && inner && hs_is_base(translator, hs_instance_type(inner), "Integer");
    return is_rational ? NUMBER_RATIONAL : NUMBER_OTHER;
}

// An untyped program's numbers are Integers, and so are those of a function that is only read.
static NumberType literal_type(HsTranslator *translator, const HsTree *tree, HsDictionaries dictionaries)
{
    if (dictionaries.count == 0 || dictionaries.items[0]->kind == DICTIONARY_ABSTRACT)
        return tree->kind == TREE_FRACTION ? NUMBER_DOUBLE : NUMBER_INTEGER;
    return type_of(translator, dictionaries.items[0]);
}

static bool is_integral(NumberType type)
{
    return type == NUMBER_INT || type == NUMBER_INTEGER;
}

static Value negated(Value integer)
{
    return integer_compute(mpz_sub, value_of_small(0), integer);
}

// The C library rounds a decimal text correctly, and in any locale if it has no point.
static Value real_literal(const HsTree *literal, NumberType type, bool is_negated)
{
    g_autoptr(GString) text = g_string_new(is_negated ? "-" : "");
    integer_append(text, literal->kind == TREE_FRACTION ? literal->items[0]->value : literal->value);
    if (literal->kind == TREE_FRACTION)
        integer_append(g_string_append_c(text, 'e'), literal->items[1]->value);
    return type == NUMBER_FLOAT ? real_new(REAL_FLOAT, strtof(text->str, NULL))
                                : real_new(REAL_DOUBLE, strtod(text->str, NULL));
}

static Expr *rational_of(HsTranslator *translator, const HsTree *literal, bool is_negated)
{
    Value exponent = literal->kind == TREE_FRACTION ? literal->items[1]->value : value_of_small(0);
    if (!value_is_small(exponent) || labs(value_small(exponent)) > LARGEST_EXPONENT) {
        hs_fail(translator->context, literal->span,
                "this exponent is too large for an exact number; the limit is %d, but for Double and Float",
                LARGEST_EXPONENT);
        return hs_stand_in_expression(translator);
    }
    IntegerView view;
    mpq_t ratio;
    mpq_init(ratio);
    mpz_set(mpq_numref(ratio),
            integer_view(&view, (literal->kind == TREE_FRACTION ? literal->items[0] : literal)->value));
    mpz_ui_pow_ui(mpq_denref(ratio), 10, (unsigned long)labs(value_small(exponent)));
    if (value_small(exponent) > 0) {
        mpz_mul(mpq_numref(ratio), mpq_numref(ratio), mpq_denref(ratio));
        mpz_set_ui(mpq_denref(ratio), 1);
    }
    mpq_canonicalize(ratio);
    if (is_negated)
        mpq_neg(ratio, ratio);
    Expr *parts[2];
    parts[0] = expr_constant(translator->program, integer_of_mpz(mpq_numref(ratio)));
    parts[1] = expr_constant(translator->program, integer_of_mpz(mpq_denref(ratio)));
    mpq_clear(ratio);
    return hs_apply_library(translator, ":%", 2, parts);
}

// NULL if the type has no constant for it.
static Expr *constant_of(HsTranslator *translator, const HsTree *literal, NumberType type, bool is_negated)
{
    if (type == NUMBER_OTHER)
        return NULL;
    if (type == NUMBER_RATIONAL)
        return rational_of(translator, literal, is_negated);
    if (!is_integral(type))
        return expr_constant(translator->program, real_literal(literal, type, is_negated));
    Value integer = is_negated ? negated(literal->value) : literal->value;
    return expr_constant(translator->program, type == NUMBER_INT ? integer_wrap(integer) : integer);
}

// An integer at one of the library's types of a fixed width, or NULL. Each is a newtype of `Sized` applied to itself,
// and its name tells its sign and its width.
static Expr *sized_constant(HsTranslator *translator, HsDictionary *dictionary, Value integer)
{
    enum { WORD_BITS = 64 };
    dictionary = hs_underlying(translator, dictionary);
    if (dictionary->kind != DICTIONARY_STATIC ||
        !hs_is_base(translator, hs_instance_type(hs_instance_of(dictionary)), "Sized"))
        return NULL;
    const char *name = hs_instance_type(hs_instance_of(dictionary->key.arguments.items[0]))->name->text;
    const char *digits = strpbrk(name, G_CSET_DIGITS);
    mp_bitcnt_t bits = digits ? g_ascii_strtoull(digits, NULL, 10) : WORD_BITS;

    IntegerView view;
    mpz_t low;
    mpz_init(low);
    mpz_fdiv_r_2exp(low, integer_view(&view, integer), bits);
    if (g_str_has_prefix(name, "Int") && mpz_tstbit(low, bits - 1))
        mpz_cdiv_r_2exp(low, low, bits);
    Expr *constant = expr_constant(translator->program, integer_of_mpz(low));
    mpz_clear(low);
    return constant;
}

// The Num of a literal's first dictionary, which for a fraction is Fractional's one superclass.
static HsDictionary *num_of(HsTranslator *translator, const HsTree *literal, HsDictionary *dictionary)
{
    if (literal->kind != TREE_FRACTION)
        return dictionary;
    return hs_super_dictionary(translator, dictionary, 0, hs_base_type(translator->world, "Num"));
}

Expr *hs_number(HsTranslator *translator, const HsTree *literal, bool is_negated)
{
    HsDictionaries dictionaries = hs_dictionaries_of(translator, literal->evidence);
    Expr *number = constant_of(translator, literal, literal_type(translator, literal, dictionaries), is_negated);
    bool is_fraction = literal->kind == TREE_FRACTION;
    if (!number && !is_fraction)
        number =
            sized_constant(translator, dictionaries.items[0], is_negated ? negated(literal->value) : literal->value);
    if (number)
        return number;
    number = constant_of(translator, literal, is_fraction ? NUMBER_RATIONAL : NUMBER_INTEGER, false);
    number =
        hs_apply_method(translator, is_fraction ? "fromRational" : "fromInteger", dictionaries.items[0], 1, &number);
    if (!is_negated)
        return number;
    return hs_apply_method(translator, "negate", num_of(translator, literal, dictionaries.items[0]), 1, &number);
}

Expr *hs_negation(HsTranslator *translator, const HsTree *tree)
{
    if (hs_is_number(tree->items[0]))
        return hs_number(translator, tree->items[0], true);
    Program *program = translator->program;
    HsDictionaries dictionaries = hs_dictionaries_of(translator, tree->evidence);
    NumberType type = literal_type(translator, tree, dictionaries);
    Expr *operand = hs_expression(translator, tree->items[0]);
    if (!is_integral(type))
        return hs_apply_method(translator, "negate", dictionaries.items[0], 1, &operand);
    if (type == NUMBER_INTEGER && operand->kind == EXPR_CONSTANT && value_is_integer(operand->constant))
        return expr_constant(program, negated(operand->constant));
    Expr *operands[] = {expr_constant(program, value_of_small(0)), operand};
    return type == NUMBER_INT ? hs_apply_method(translator, "-", dictionaries.items[0], 2, operands)
                              : expr_call(program, program->primitives[PRIMITIVE_SUBTRACT], operands);
}

Expr *hs_number_test(HsTranslator *translator, const HsTree *pattern, Expr *subject, Value *constant)
{
    const HsTree *literal = pattern->kind == TREE_NEGATE ? pattern->items[0] : pattern;
    Expr *number = hs_number(translator, literal, literal != pattern);
    HsDictionaries dictionaries = hs_dictionaries_of(translator, literal->evidence);
    HsDictionary *equality = dictionaries.count > 1 ? dictionaries.items[1] : NULL;
    bool is_plain = !equality || equality->is_structural || equality->kind == DICTIONARY_ABSTRACT;
    if (is_plain && number->kind == EXPR_CONSTANT && value_is_integer(number->constant)) {
        *constant = number->constant;
        return NULL;
    }
    return hs_apply_method(translator, "==", equality, 2, (Expr *[]){subject, number});
}

bool hs_is_conversion(const HsTranslator *translator, const HsEntity *value)
{
    return translator->checker &&
           (hs_is_base(translator, value, "fromIntegral") || hs_is_base(translator, value, "realToFrac"));
}

Expr *hs_conversion_body(HsTranslator *translator, const HsEntity *value, HsDictionaries dictionaries,
                         Variable **parameters)
{
    const HsEntity *first = dictionaries.items[0]->class;
    bool is_in_order = hs_is_base(translator, first, "Integral") || hs_is_base(translator, first, "Real");
    NumberType from = type_of(translator, dictionaries.items[!is_in_order]);
    NumberType to = type_of(translator, dictionaries.items[is_in_order]);
    Expr *number = expr_variable(translator->program, parameters[0]);
    if (from == NUMBER_OTHER || from == NUMBER_RATIONAL || to == NUMBER_OTHER || to == NUMBER_RATIONAL) {
        Expr *body = hs_function_body(translator, value->declaration, parameters);
        return hs_tree_arity(value->declaration) == 1 ? body : expr_apply(translator->program, body, 1, &number);
    }
    if (from == to || to == NUMBER_INTEGER)
        return number;
    const char *name = to == NUMBER_INT ? "_toInt" : to == NUMBER_DOUBLE ? "_toDouble" : "_toFloat";
    return hs_apply_library(translator, name, 1, &number);
}
