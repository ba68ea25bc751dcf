// Dictionaries, and the versions of overloaded values. state.h says what those are.
#pragma once
#include "frontends/haskell/translate/state.h"

// dictionaries.c
GHashTable *hs_key_set_new(void); // of structs that start with an HsKey
HsDictionaries hs_dictionaries_new(HsTranslator *translator, uint32_t count);
HsDictionary *hs_instance_dictionary(HsTranslator *translator, HsInstance *instance, HsDictionaries arguments);
HsDictionary *hs_run_time_dictionary(HsTranslator *translator, HsEntity *class, Expr *value);
HsDictionary *hs_super_dictionary(HsTranslator *translator, HsDictionary *dictionary, uint32_t index, HsEntity *class);
HsDictionaries hs_dictionaries_of(HsTranslator *translator, const HsEvidences *evidence);
bool hs_has_abstract(HsDictionaries dictionaries);

// Makes evidence parameters stand for `dictionaries`, and returns what they stood for.
HsDictionaries hs_rebind(HsTranslator *translator, const HsEvidences *parameters, HsDictionaries dictionaries);

// The dictionary whose methods this one has: itself, unless a newtype took its instance over from the type inside it.
HsDictionary *hs_underlying(HsTranslator *translator, HsDictionary *dictionary);

// The type constructor that an instance is for, or NULL.
HsEntity *hs_instance_type(const HsInstance *instance);

static inline HsInstance *hs_instance_of(const HsDictionary *dictionary) // NULL if it is not known
{
    return dictionary->key.head;
}

// dispatch.c
Expr *hs_pass_dictionary(HsTranslator *translator, HsDictionary *dictionary);

// A method's call, where the first of its dictionaries is a run-time one.
Expr *hs_dispatch(HsTranslator *translator, HsEntity *method, HsDictionaries dictionaries, uint32_t count,
                  Expr *const *arguments);
Expr *hs_dispatch_super(HsTranslator *translator, HsDictionary *dictionary, uint32_t index, HsEntity *class);

// Extends the round's dispatchers to the instances that have been passed since, which may ask for more versions.
// Returns false if there was nothing to add.
bool hs_extend_dispatchers(HsTranslator *translator);
void hs_close_dispatchers(HsTranslator *translator);

// versions.c

// The version of a local or top-level value for these dictionaries, applied to those that it takes at run time.
Expr *hs_use_version(HsTranslator *translator, HsEntity *value, HsDictionaries dictionaries);

// Gives a value of the program's own its function, ahead of any use.
void hs_declare_top_level(HsTranslator *translator, HsEntity *value);

// Translates such a value's equations: with abstract dictionaries, if it is overloaded and no version has claimed it.
void hs_define_top_level(HsTranslator *translator, HsEntity *value);

void hs_define_version(HsTranslator *translator, const HsVersion *version);
Expr *hs_local_version(HsTranslator *translator, const HsVersion *version); // its value

// Has the checker leave its evidence in a top-level value, if that is the library's.
void hs_require_checked(HsTranslator *translator, HsEntity *value);
