// A world is a program's modules with their names resolved. Errors are kept in the context, as the parser's are.
//
// Resolving checks all that needs no types: that names are in scope and declared once, that patterns are patterns with
// the right number of fields, that expressions hold no pattern, and that a tree is no deeper than HS_MAX_NESTING.
// A type's name may still mean a class and the reverse, which is for the checker to refuse.
#pragma once
#include "frontends/haskell/names/entity.h"

typedef struct {
    HsContext *context;
    bool is_typed;
    GPtrArray *units; // of HsUnit, each after those that it imports
    HsUnit *base;     // the library's innermost module
    HsUnit *main;     // the program's own file, once it is loaded
    HsUnit *built_in; // holds tuples, and the external calls
} HsWorld;

// Loads the base of the typed library, or the untyped one. The world borrows the context.
HsWorld *hs_world_new(HsContext *context, bool is_typed);
void hs_world_free(HsWorld *world);

// Loads a program's file and all that it imports. The context's program must own `source`.
void hs_world_load(HsWorld *world, const Source *source);

// The library's module of this name, which is loaded if need be; or NULL.
HsUnit *hs_library_unit(HsWorld *world, const char *name);

// Resolves an expression in the scope of the program's file, as the body of a new top-level value. If `open`, the
// variables that nothing defines are that value's parameters, in order of first use.
HsEntity *hs_world_expression(HsWorld *world, const Source *source, bool open);

// A value or a constructor, and a type or a class, of the library's base; or NULL. Tuples are made on demand.
HsEntity *hs_base_value(HsWorld *world, const char *name);
HsEntity *hs_base_type(HsWorld *world, const char *name);

// Declares a primitive of `arity` strings that gives a string, and is in scope in every file that does not hide it.
HsEntity *hs_world_add_external(HsWorld *world, const char *name, uint32_t arity);

// Defines a method of a derived instance by the equations in `text`. They see the constructors of the instance's type,
// and then the library's base, whose names can also be written as `Base.name`.
HsEntity *hs_world_add_method(HsWorld *world, HsInstance *instance, HsEntity *method, const char *text);

// The FUNCTIONs and BINDINGs of resolved `declarations`, as DECLARATIONS of DECLARATIONS: the smallest groups that
// depend on each other, each after those that it uses. A use of a value that has a signature does not count.
HsTree *hs_binding_groups(Arena *arena, const HsTree *declarations);

// Appends the entities that a resolved pattern declares.
void hs_pattern_variables(const HsTree *pattern, GPtrArray *entities);

// The top-level value that a name means in the program's file, or NULL.
HsEntity *hs_world_value(const HsWorld *world, const char *name);

// The public names of values in the scope of the program's file, borrowed. The caller frees the array.
GPtrArray *hs_world_names(const HsWorld *world);
