// The resolver's state and steps, shared by the files that resolve names. Each function that takes a tree returns the
// tree that replaces it. After an error a tree may stay partly resolved.
#pragma once
#include "frontends/haskell/names/namespace.h"

typedef struct {
    HsWorld *world;
    HsContext *context;
    HsUnit *unit;          // whose scope this is
    GPtrArray *locals;     // of HsEntity, the innermost last
    GPtrArray *parameters; // of VARIABLE trees. If not NULL, a variable without a meaning becomes one of them
    GHashTable *favoured;  // if not NULL, maps names to constructors that hide the module's own
    bool is_at_prompt;     // whether this is a lone expression, which can also name what the file has not imported
} HsResolver;

// A scope in which values are being declared. No two values of one group may have the same name.
typedef struct {
    bool is_top;
    guint first; // position of the first local
} HsGroup;

// scope.c
HsResolver hs_resolver_new(HsWorld *world, HsUnit *unit);
void hs_resolver_clear(HsResolver *resolver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HsResolver, hs_resolver_clear)

HsGroup hs_open_scope(const HsResolver *resolver);
void hs_close_scope(HsResolver *resolver, HsGroup group);

// Declares the name of a FUNCTION, a VARIABLE or an AS, and sets its entity.
HsEntity *hs_declare_value(HsResolver *resolver, HsGroup group, HsTree *binder);
HsEntity *hs_declared_in(const HsResolver *resolver, HsGroup group, const HsName *name); // NULL if it is not

HsEntity *hs_find(HsResolver *resolver, HsSort sort, HsName *name); // NULL if it means nothing

// Sets and returns the entity of a use of a name, unless it has one. Fails with NULL if there is no single meaning.
HsEntity *hs_resolve_name(HsResolver *resolver, HsTree *use);

// A resolved VARIABLE or CONSTRUCTOR.
HsTree *hs_use_of(HsContext *context, HsEntity *entity, Span span);

// unknown.c
void hs_fail_unknown(HsResolver *resolver, HsSort sort, const HsTree *use);
char *hs_spelling_hint(const HsResolver *resolver, HsSort sort, const HsName *name); // the caller frees it

// fixity.c. Turns a CHAIN into applications and negations, and returns any other tree as it is.
HsTree *hs_group_operators(HsResolver *resolver, HsTree *tree);

// expressions.c
HsTree *hs_resolve_expression(HsResolver *resolver, HsTree *tree);
void hs_resolve_equations(HsResolver *resolver, HsTree *function); // of a FUNCTION or a LAMBDA
void hs_fail_fields(HsResolver *resolver, const HsTree *constructor, uint32_t count);

// patterns.c. Resolving a pattern declares those of its variables that have no entity yet.
HsTree *hs_resolve_pattern(HsResolver *resolver, HsGroup group, HsTree *tree);
void hs_declare_binding(HsResolver *resolver, HsGroup group, HsTree *pattern, HsTree *binding);

// bindings.c. All the names of a group are declared before any of its declarations is resolved.
void hs_declare_values(HsResolver *resolver, HsGroup group, HsTree *declarations);
void hs_describe_values(HsResolver *resolver, HsGroup group, HsTree *declarations); // by signatures and fixities
void hs_resolve_values(HsResolver *resolver, HsGroup group, HsTree *declarations);
void hs_resolve_local_declarations(HsResolver *resolver, HsTree *declarations); // all three, in the open scope
void hs_resolve_type(HsResolver *resolver, HsTree *type);

// records.c
HsTree *hs_resolve_record(HsResolver *resolver, HsTree *record);
HsTree *hs_expand_record_pattern(HsResolver *resolver, HsTree *record); // gives an APPLY that is still to be resolved

// Declares a type's field selectors, and appends their FUNCTIONs.
void hs_declare_fields(HsResolver *resolver, HsEntity *type, GPtrArray *functions);

// module.c. Declares and resolves all of a module whose imports are in place.
void hs_resolve_unit(HsWorld *world, HsUnit *unit);

// Declares a DATA or a NEWTYPE with its constructors.
HsEntity *hs_declare_data(HsResolver *resolver, HsTree *declaration);

// A value for the FUNCTION that defines a method, in an instance or as the default. Its equations are resolved.
HsEntity *hs_define_method(HsResolver *resolver, HsEntity *method, HsInstance *instance, HsTree *function);

// built_in.c
void hs_declare_built_in(HsWorld *world);
HsEntity *hs_find_built_in(HsWorld *world, HsSort sort, HsName *name); // declares a tuple at its first use
