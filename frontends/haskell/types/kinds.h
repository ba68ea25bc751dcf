// Infers the kinds of declared types and classes, and checks that written types are well formed.
#pragma once
#include "frontends/haskell/types/state.h"

// The kind of a data type or a synonym, or of a class's variable. A class of several variables has the kind of a data
// type with those. Finding it checks the declaration.
HsType *hs_kind_of(HsChecker *checker, HsEntity *entity);

// The type's variables must be in scope.
void hs_check_kind(HsChecker *checker, const HsTree *type, HsType *kind);
void hs_check_assertion(HsChecker *checker, const HsTree *assertion);

// Fails unless the class has that many parameters.
bool hs_check_class_arity(HsChecker *checker, const HsEntity *class, uint32_t given, Span at);

// The kind of a class's parameter.
HsType *hs_parameter_kind(HsChecker *checker, HsEntity *class, uint32_t index);

// A signature is `[forall variable... .] [context =>] type`.
typedef struct {
    HsTree *const *context; // its assertions
    uint32_t assertion_count;
    const HsTree *type;
} HsSignature;

HsSignature hs_split_signature(const HsTree *tree);

// Brings a new variable into scope for each that the signature declares: those after `forall`, or else all that are not
// in scope. Returns them as a scheme with no type.
HsScheme hs_declare_variables(HsChecker *checker, const HsTree *signature);

// The same for the parameters of a data type, a synonym or a class.
HsScheme hs_declare_parameters(HsChecker *checker, const HsEntity *entity);

// The variables must be in scope.
void hs_check_signature_kinds(HsChecker *checker, const HsTree *tree);

// The TYPE_APPLY in the head of a declaration.
static inline const HsTree *hs_declared_head(const HsEntity *entity)
{
    return hs_tree_last(entity->declaration->items[0]);
}

static inline uint32_t hs_parameter_count(const HsEntity *entity)
{
    return hs_declared_head(entity)->count - 1;
}
