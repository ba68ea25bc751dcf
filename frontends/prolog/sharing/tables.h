// `:- table`: a call's answers are all found before the first is returned, and each is returned once.
//
// A call that meets its own table under evaluation *waits*: a copy of its continuation is kept, and is run with each
// answer that the table has or gets. That continuation ends by adding an answer to another table. Tables that wait for
// each other are completed together, when the oldest of them has nothing left to run.
#pragma once
#include "frontends/prolog/sharing/answers.h"

void tables_install(Logic *logic);

// The tables so far. They are never dropped to make room, since a program may end only thanks to them.
const RuleStore *tables_rules(const Logic *logic);
