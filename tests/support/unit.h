// Runs the CUnit tests of one executable.
#pragma once
#include <CUnit/Basic.h>

// clang-format off
#define UNIT_TEST(function) {#function, function}
// clang-format on

// Runs `tests`, which end with CU_TEST_INFO_NULL, and returns the exit status.
int unit_run(const char *name, CU_TestInfo *tests);
