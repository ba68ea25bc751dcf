// From syntax trees to the rule language, shared by the files that do it.
// Nothing here adds or loses sharing: what lazy evaluation of the source would repeat, the result repeats.
#pragma once
#include "frontends/haskell/translate/scope.h"

// expressions.c
Expr *hs_expression(HsScope *scope, const HsTree *tree);
Expr *hs_failure(HsScope *scope, Span at, const char *format, ...) G_GNUC_PRINTF(3, 4); // at run time
Expr *hs_stand_in_expression(HsScope *scope);                                           // after an error
Value hs_negated(Value integer);

// references.c
Expr *hs_apply_name(HsScope *scope, const HsTree *name, uint32_t count, Expr *const *arguments);
Expr *hs_apply_library(HsScope *scope, const char *name, uint32_t count, Expr *const *arguments);
void hs_fail_fields(HsScope *scope, const HsTree *name, const Symbol *constructor, uint32_t count);

// lists.c
Expr *hs_list(HsScope *scope, const HsTree *list);
Expr *hs_comprehension(HsScope *scope, const HsTree *comprehension);
Expr *hs_do(HsScope *scope, const HsTree *block);

// patterns.c. A pattern declares its variables, and binds those of its lazy parts in the open block.
Pattern *hs_pattern(HsScope *scope, HsGroup group, const HsTree *tree);
Expr *hs_match_one(HsScope *scope, Expr *subject, Pattern *pattern, Expr *body, Expr *otherwise);
void hs_declare_pattern(HsScope *scope, HsGroup group, const HsTree *pattern);

// Binds the variables of `pattern`, which are declared, so that it is matched when the first of them is needed.
void hs_bind_pattern(HsScope *scope, const HsTree *pattern, Expr *value);

// equations.c
Expr *hs_let(HsScope *scope, const HsTree *let, Expr *otherwise);
Expr *hs_case(HsScope *scope, const HsTree *tree);
Expr *hs_lambda(HsScope *scope, const HsTree *function);

// Of a FUNCTION or a LAMBDA. May replace `parameters`.
Expr *hs_function_body(HsScope *scope, const HsTree *function, Variable **parameters);

// The value of an equation's body, or the atom `otherwise` if its guards fail.
Expr *hs_body(HsScope *scope, const HsTree *body, Expr *otherwise);

// The statements of a GUARDED or a COMPREHENSION from `index` on, then its last item; `otherwise` if a condition fails.
typedef Expr *HsStatements(HsScope *scope, const HsTree *tree, uint32_t index, Expr *otherwise);

// Translates the condition or the declarations at `index`, and has `rest` translate what follows.
Expr *hs_plain_statement(HsScope *scope, const HsTree *tree, uint32_t index, Expr *otherwise, HsStatements *rest);

// declarations.c
void hs_declare_all(HsScope *scope, HsGroup group, const HsTree *declarations);
void hs_define(HsScope *scope, HsGroup group, const HsTree *declaration);
void hs_local_declarations(HsScope *scope, const HsTree *declarations); // declares and defines, in the open block

// Declares a name that has a value: with a variable if local, with a function if the file's own.
HsMeaning *hs_declare_value(HsScope *scope, HsGroup group, HsName *name, Span span, uint32_t arity);
