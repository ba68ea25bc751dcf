// Recipes let a call that needs results start when they arrive, with no new scan. A recipe is a small tree of pure
// operations over constants and pending results. It holds nothing that the program can change.
#pragma once
#include "frontends/python/ahead/start/forecast.h"

const Recipe *recipe_of_result(Scout *scout, Pending *pending);

// Gives the result of a pure operation a recipe, if each operand has one.
void recipe_attach(Scout *scout, Unknown *result, const BezoarInstruction *instruction, PyObject *const *operands);

// Keeps a copy of `plan`, and returns its result. NULL if some argument has no recipe.
Pending *plan_make(Scout *scout, const Plan *plan, const Arguments *arguments);

// Starts the call of a plan whose results have all arrived. False if it takes a scan to tell what the program does.
bool plan_carry_out(Scout *scout, Plan *plan);
