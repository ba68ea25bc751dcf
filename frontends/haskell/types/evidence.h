// What the checker tells the translator. Evidence says which instance meets a class constraint. It lives in the
// context's arena. A list that would be empty may be NULL, and in an untyped program every list is.
//
// | where | the list holds |
// |---|---|
// | a value's `parameters` | a parameter for each constraint of its type. Only a FUNCTION's value has any |
// | the same, of a method in an instance | the instance's parameters, then those of the method's own constraints |
// | the same, of a method's default | one for the class, then those of the method's own constraints |
// | a VARIABLE, also in recursive uses | evidence for its value's parameters; for a method, as for its default |
// | an integer LITERAL, a FRACTION | Num, or Fractional; in a pattern also Eq, as the second |
// | a NEGATE in an expression | Num |
// | a DO | Monad, unless it has only one expression and no generator |
// | a GENERATOR of a DO | MonadFail, if its pattern can fail |
// | an instance's `parameters` | a parameter for each assertion of its context |
// | an instance's `supers` | evidence for each assertion in its class's head, in terms of its parameters |
// | a derived Eq's or Ord's `fields` | evidence of that class for the types of all fields, in the same terms |
//
// An instance that a newtype takes over from the type inside it has that type's evidence as its `representation`, and
// no methods. A TYPED expression has no evidence, even if its type has a context.
#pragma once
#include "frontends/haskell/names/entity.h"

typedef enum {
    EVIDENCE_PARAMETER, // told apart by address
    EVIDENCE_INSTANCE,  // `instance`, with `arguments` for its parameters
    EVIDENCE_SUPER,     // the superclass at `index` in the head of the class that `other` is evidence of
    EVIDENCE_SAME,      // stands for `other`
} HsEvidenceKind;

typedef struct HsEvidence {
    HsEvidenceKind kind;
    uint32_t index;
    HsEntity *class;
    HsInstance *instance;
    const struct HsEvidences *arguments;
    struct HsEvidence *other;
    struct HsDictionary *bound; // the translator's own, on a parameter
} HsEvidence;

typedef struct HsEvidences {
    uint32_t count;
    HsEvidence *items[];
} HsEvidences;

static inline uint32_t hs_evidence_count(const HsEvidences *list)
{
    return list ? list->count : 0;
}
