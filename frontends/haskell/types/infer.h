// Checks expressions, patterns and bindings. The type that a place must have is passed inwards, so that an error is
// found at the smallest piece of source that is wrong.
#pragma once
#include "frontends/haskell/types/messages.h"

// expressions.c

GArray *hs_argument_stack_new(void);

// Checks an expression, or the body of an equation.
void hs_check_tree(HsChecker *checker, HsTree *tree, HsExpected expected);

// Checks the equations of a FUNCTION or a LAMBDA.
void hs_check_equations(HsChecker *checker, HsTree *function, HsExpected expected);

// Checks an expression or a FUNCTION against a signature, of which this is the only use.
void hs_check_annotated(HsChecker *checker, HsTree *tree, const HsTree *signature, const HsScheme *scheme,
                        HsExpected expected);

// patterns.c

// Gives the pattern's variables their types. Type variables that it names stay in scope.
void hs_check_pattern(HsChecker *checker, HsTree *pattern, HsType *type);

bool hs_pattern_can_fail(const HsTree *pattern);

// bindings.c

// Checks the values among DECLARATIONS, and gives them their schemes.
void hs_check_bindings(HsChecker *checker, const HsTree *declarations);

// Checks a FUNCTION's value against a scheme, and gives it its parameters. `signature` is what was written, or NULL.
void hs_check_function(HsChecker *checker, HsEntity *value, const HsScheme *scheme, const HsTree *signature);

// Infers the scheme of one FUNCTION's value, without the monomorphism restriction.
void hs_infer_function(HsChecker *checker, HsEntity *value);

// The type of a use of a value inside its own binding group, whose evidence is filled in when the group is done.
HsType *hs_recursive_use(HsTree *use);
