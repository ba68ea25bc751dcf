// The steps that turn resolved trees into the rule language, shared by the files that hold them. The translation keeps
// the source's sharing exactly: it evaluates once what lazy evaluation would evaluate once, and repeats what that would
// repeat. The exception is an overloaded constant, which is evaluated once for each type.
#pragma once
#include "frontends/haskell/translate/overloading.h"

// expressions.c
Expr *hs_expression(HsTranslator *translator, const HsTree *tree);
Expr *hs_failure(HsTranslator *translator, Span at, const char *format, ...) G_GNUC_PRINTF(3, 4); // at run time
Expr *hs_stand_in_expression(HsTranslator *translator);                                           // after an error
Expr *hs_text(HsTranslator *translator, const char *format, ...) G_GNUC_PRINTF(2, 3);

// references.c
Expr *hs_apply_name(HsTranslator *translator, const HsTree *name, uint32_t count, Expr *const *arguments);
Expr *hs_apply_value(HsTranslator *translator, HsEntity *value, HsDictionaries dictionaries, uint32_t count,
                     Expr *const *arguments);

// These apply a value of the library's base: one with no constraint, and a method with none but its class.
Expr *hs_apply_library(HsTranslator *translator, const char *name, uint32_t count, Expr *const *arguments);
Expr *hs_apply_method(HsTranslator *translator, const char *name, HsDictionary *dictionary, uint32_t count,
                      Expr *const *arguments);

// Whether a top-level value is translated as the other name that is all of its definition.
bool hs_is_alias(const HsTranslator *translator, const HsEntity *value);

// constructors.c. A newtype that is not erased is a box with a strict field.
Symbol *hs_constructor_symbol(HsTranslator *translator, HsEntity *constructor);
Expr *hs_apply_constructor(HsTranslator *translator, HsEntity *constructor, uint32_t count, Expr *const *arguments);
bool hs_is_newtype(const HsEntity *constructor);
bool hs_is_strict_field(const HsEntity *constructor, uint32_t field);
bool hs_is_erased(const HsTranslator *translator, const HsEntity *constructor);

// numbers.c
Expr *hs_number(HsTranslator *translator, const HsTree *literal, bool is_negated);
Expr *hs_negation(HsTranslator *translator, const HsTree *tree);

// The test that `subject` equals a number in a pattern; or NULL with `*constant` set, if a constant pattern can do it.
Expr *hs_number_test(HsTranslator *translator, const HsTree *pattern, Expr *subject, Value *constant);

// `fromIntegral` and `realToFrac` have one parameter in every version, and are direct between the machine's numbers.
bool hs_is_conversion(const HsTranslator *translator, const HsEntity *value);
Expr *hs_conversion_body(HsTranslator *translator, const HsEntity *value, HsDictionaries dictionaries,
                         Variable **parameters);

// lists.c
Expr *hs_list(HsTranslator *translator, const HsTree *list);
Expr *hs_list_of(HsTranslator *translator, Expr *const *elements, guint count);
Expr *hs_comprehension(HsTranslator *translator, const HsTree *comprehension);

// monads.c
Expr *hs_do(HsTranslator *translator, const HsTree *block);

// patterns.c

// The tests that a pattern needs and the rule language's patterns cannot make: that a value is evaluated, or equals an
// overloaded number. They are made after the match, and so is the match of everything to the right of one. An HsTests
// starts zeroed.
typedef struct {
    struct HsTest *last;
    bool is_deferring;
} HsTests;

// A pattern declares its variables, and binds those of its lazy parts in the open block.
Pattern *hs_pattern(HsTranslator *translator, HsTests *tests, const HsTree *tree);

// `body` if the tests pass. `otherwise` may be used several times, so it must bind no variable.
Expr *hs_after_tests(HsTranslator *translator, const HsTests *tests, Expr *body, Expr *otherwise);
Expr *hs_match_one(HsTranslator *translator, Expr *subject, Pattern *pattern, Expr *body, Expr *otherwise);

// Binds the variables of `pattern`, which are declared, so that it is matched when the first of them is needed.
void hs_bind_pattern(HsTranslator *translator, const HsTree *pattern, Expr *value);

// The same for a local BANG, which is matched before the open block's body is evaluated.
void hs_bind_strictly(HsTranslator *translator, const HsTree *pattern, Expr *value);

// equations.c
Expr *hs_let(HsTranslator *translator, const HsTree *let, Expr *otherwise);
Expr *hs_case(HsTranslator *translator, const HsTree *tree);
Expr *hs_lambda(HsTranslator *translator, const HsTree *function);

// These take a FUNCTION or a LAMBDA. The first may replace `parameters`.
Expr *hs_function_body(HsTranslator *translator, const HsTree *function, Variable **parameters);
Expr *hs_abstraction(HsTranslator *translator, const HsTree *function, uint32_t arity, Variable *const *parameters,
                     Expr *body);

// The value of an equation's body, or the atom `otherwise` if its guards fail.
Expr *hs_body(HsTranslator *translator, const HsTree *body, Expr *otherwise);

// The statements of a GUARDED or a COMPREHENSION from `index` on, then its last item; `otherwise` if a condition fails.
typedef Expr *HsStatements(HsTranslator *translator, const HsTree *tree, uint32_t index, Expr *otherwise);

// Translates the condition or the declarations at `index`, and has `rest` translate what follows.
Expr *hs_plain_statement(HsTranslator *translator, const HsTree *tree, uint32_t index, Expr *otherwise,
                         HsStatements *rest);

// declarations.c. A block must stay where it is until it is closed.
HsBlock hs_block_open(const HsTranslator *translator);
Expr *hs_block_close(HsTranslator *translator, HsBlock *block, Expr *body);
void hs_local_declarations(HsTranslator *translator, HsBlock *block, const HsTree *declarations);
void hs_define_binding(HsTranslator *translator, const HsTree *binding, bool is_local);

Variable **hs_new_variables(HsTranslator *translator, uint32_t count);
Variable *hs_declare_local(HsTranslator *translator, HsEntity *value);
void hs_declare_locals(HsTranslator *translator, const HsTree *pattern);

// Gives a declared value that is not overloaded its definition.
void hs_bind(HsTranslator *translator, const HsEntity *value, Expr *definition);

// Has `expr` evaluated before the open block's body.
void hs_force(HsTranslator *translator, Expr *expr);

// An atom that stands for `value`, evaluated at most once: a variable of the open block, or a constant at `span`.
Expr *hs_share(HsTranslator *translator, Expr *value);
Expr *hs_share_at_top(HsTranslator *translator, Span span, Expr *value);
