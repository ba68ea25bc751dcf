// Stored rules: whatever an entry holds, a run that uses it ends with a result or an error.
#include <string.h>

#include "rules/store/packed.h"
#include "strategies/sharing/state.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/program.h"

static const char text[] = "f [] k = (k, 'a', 2 ^ 70)\n"
                           "f (x : xs) k = if x > 0 then f (x - 1 : xs) (k ++ [x]) else f xs (map negate k)\n"
                           "main = print (f [2, 0, 1] [], f [2, 0, 1] [7], f [3] [])\n";

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(Module) module = haskell_language.load(source_new("input", text, strlen(text), NULL), NULL);
    Program *program = module->program;
    Function *entry = module_entry(module, NULL, NULL);
    Strategy strategy = strategy_default(STRATEGY_ULTIMATE);
    g_autoptr(Machine) machine = strategy_machine(&strategy, program, &fuzz_limits, NULL);

    Sharing *sharing = (Sharing *)machine_extension(machine);
    g_autoptr(GHashTable) symbols = rules_symbols_by_name(program);
    const Symbol *f = g_ptr_array_index((GPtrArray *)g_hash_table_lookup(symbols, "f"), 0);
    g_autoptr(GBytes) packed = g_bytes_new(bytes, length);
    rules_unpack(&(Unpacking){program, sharing->store, sharing->keys, &sharing->scanner, symbols, UNLIMITED},
                 f->function, packed);
    fuzz_run(module, machine, entry);
}
