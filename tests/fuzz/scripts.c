// Runs the bytes as an unfold/fold script. A refusal must be an error in the source, and a target must be a program.
#include <string.h>

#include "frontends/haskell/haskell.h"
#include "frontends/haskell/target/script.h"
#include "frontends/haskell/target/write.h"
#include "tests/fuzz/fuzz.h"

static const char program[] = "data L = A | B | C\n"
                              "f [] = []\n"
                              "f (A : x) = B : f x\n"
                              "f (B : x) = C : f x\n"
                              "f (C : x) = A : f x\n"
                              "fib 0 = 1\n"
                              "fib n | n < 2 = 1\n"
                              "fib n = go 1 + go 2 where go k = fib (n - k)\n"
                              "twice x = f (f x)\n"
                              "a <+> b = [y * b | Just y <- a]\n"
                              "(p, q) = (1, \"q\")\n";

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) script = source_new("script", bytes, length, &error);
    const HaskellSettings settings = {
        .is_untyped = length % 2, .for_deriving = true, .for_laws = script && hs_script_has_laws(script)};
    g_autoptr(Module) module =
        haskell_load_with(source_new("program", program, strlen(program), NULL), &settings, NULL);
    g_autoptr(HsOutline) outline = hs_outline_new(module->program->sources->pdata[0], NULL);
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(Target) target = script ? hs_run_script(module, outline, script, log, &error) : NULL;
    if (!target) {
        g_assert_error(error, ATONCE_ERROR, ERROR_SOURCE);
        return;
    }
    g_autofree char *text = hs_write_revised(module, outline, target, &error);
    if (!text && haskell_is_typed(module)) { // it cannot be given the source's types
        g_assert_nonnull(error);
        return;
    }
    g_autoptr(Module) derived = haskell_language.load(source_new("target", text, strlen(text), NULL), &error);
    g_assert_no_error(error);
    g_assert_nonnull(derived);
}
