// Unfold/fold scripts for Haskell programs. A step is a line, with any indented lines after it:
//
//     define NAME VARIABLE... = EXPRESSION
//     select NAME
//     instantiate [in RULE] VARIABLE = PATTERN | PATTERN ... [using commutativity]
//     unfold NAME [at CALL] [in RULE] [using commutativity]
//     fold NAME [using unit] [in RULE]
//     law NAME [total]: [forall VARIABLE... .] EXPRESSION = EXPRESSION
//     use LAW [backwards] [at INSTANCE] [in RULE]
#pragma once
#include "frontends/haskell/target/outline.h"
#include "frontends/language.h"
#include "strategies/transform/target.h"

// Whether a script states or uses a law. Its module must then be loaded `for_laws`.
bool hs_script_has_laws(const Source *script);

// Runs a script, which must outlive the module. An error names the step's place, and ends with the current rules.
// Each step and the rules after it are appended to `log`, unless that is NULL.
Target *hs_run_script(Module *module, const HsOutline *outline, const Source *script, GString *log, GError **error);
