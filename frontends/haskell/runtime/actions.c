// Performs actions, which are data: text to write, a list of actions, or a function of the input.
//
// The collector is conservative, so what is still to be done is held by the run alone, and each step is a call of its
// own that leaves no register or frame pointing at what it has passed. An endless output then takes constant space.
#include <string.h>

#include "frontends/haskell/runtime/runtime.h"
#include "strategies/pending/lookahead.h"

enum { OUTPUT_BYTES = 8 << 10, INPUT_BYTES = 4 << 10, UTF8_MAX_BYTES = 6 };

typedef struct HsRun {
    const HsRuntime *runtime;
    Machine *machine;
    const Console *console;
    GError **error;

    Values lists; // of actions, the innermost last
    Value action; // being performed, or NO_VALUE
    Value text;   // being written, or NO_VALUE
    bool is_line; // a line end follows the text

    size_t used;
    char output[OUTPUT_BYTES + UTF8_MAX_BYTES];

    bool has_read;
    size_t carried; // the first bytes of a character that the last read cut
    char input[INPUT_BYTES];
} HsRun;

static bool flush(HsRun *run, GError **error)
{
    size_t used = run->used;
    run->used = 0;
    return used == 0 || run->console->write(run->console->data, run->output, used, error);
}

// A place in the input is a record that keeps the text from there on, so that evaluating by name reads nothing twice.
static Value unread_input(const HsRun *run)
{
    Value place = value_of_node(node_new(NODE_RECORD, 0, 1));
    return value_build(run->runtime->read_input->symbol, &place);
}

// The characters that one read completes, followed by the unread input.
static Value read_more(HsRun *run, GError **error)
{
    size_t length = 0;
    char *free_space = run->input + run->carried;
    if (!flush(run, error) ||
        !run->console->read(run->console->data, free_space, INPUT_BYTES - run->carried, &length, error))
        return NO_VALUE;
    if (length + run->carried == 0)
        return VALUE_NIL;

    const char *end = free_space + length;
    const char *valid = run->input;
    while (!g_utf8_validate_len(valid, (gsize)(end - valid), &valid) && *valid == '\0')
        valid++;
    run->carried = (size_t)(end - valid);
    if (valid == run->input && (length == 0 || run->carried >= UTF8_MAX_BYTES)) {
        g_set_error(error, ATONCE_ERROR, ERROR_PROGRAM, "the input is not UTF-8 text: it holds the byte 0x%02x",
                    (unsigned char)*valid);
        return NO_VALUE;
    }
    Value text = value_of_text(run->input, (size_t)(valid - run->input), unread_input(run));
    memmove(run->input, valid, run->carried);
    return text;
}

static Value read_input(Machine *machine, void *data, const Value *arguments)
{
    HsRun *run = ((HsRuntime *)data)->run;
    if (!run || !value_is(arguments[0], NODE_RECORD))
        return machine_fail(machine, ERROR_PROGRAM, "only 'interact' reads the input");
    Value *text = &value_node(arguments[0])->fields[0];
    const Console *console = run->console;
    if (*text == NO_VALUE && broker_is_looking_ahead(run->runtime->broker) &&
        !(console->has_input && console->has_input(console->data)))
        return lookahead_postpone(run->runtime->read_input, arguments);
    g_autoptr(GError) error = NULL;
    if (*text == NO_VALUE)
        *text = read_more(run, &error);
    return error ? machine_fail(machine, error->code, "%s", error->message) : value_resolve(*text);
}

const HsHost hs_action_hosts[] = {{"_input", 1, 1, read_input, false}, {0}};

static Value evaluate(const HsRun *run, Value value)
{
    value = value_resolve(value);
    return value_is_evaluated(value) ? value : machine_evaluate(run->machine, value, run->error);
}

static bool fail(const HsRun *run, const char *message)
{
    g_set_error_literal(run->error, ATONCE_ERROR, ERROR_PROGRAM, message);
    return false;
}

static bool put(HsRun *run, gunichar letter)
{
    if (letter < 0x80)
        run->output[run->used++] = (char)letter;
    else if (g_unichar_validate(letter))
        run->used += (size_t)g_unichar_to_utf8(letter, run->output + run->used);
    else
        return fail(run, "a surrogate character cannot be written as UTF-8");
    return (letter != '\n' && run->used < OUTPUT_BYTES) || flush(run, run->error);
}

static G_GNUC_NO_INLINE bool write_character(HsRun *run)
{
    static const char not_text[] = "only a string can be written; use 'print' or 'show' for any other value";
    Value cell = evaluate(run, run->text);
    run->text = cell != NO_VALUE && value_is_cons(cell) ? value_node(cell)->fields[1] : NO_VALUE;
    if (cell == VALUE_NIL)
        return !run->is_line || put(run, '\n');
    if (run->text == NO_VALUE)
        return cell != NO_VALUE && fail(run, not_text);

    Value letter = evaluate(run, value_node(cell)->fields[0]);
    if (!value_is_character(letter))
        return letter != NO_VALUE && fail(run, not_text);
    return put(run, value_character(letter));
}

static G_GNUC_NO_INLINE bool start_action(HsRun *run)
{
    Value action = evaluate(run, run->action);
    run->action = NO_VALUE;
    if (action == NO_VALUE)
        return false;
    Program *program = machine_program(run->machine);
    const Symbol *const *known = run->runtime->known;
    const Symbol *symbol = value_symbol(program->symbols, action);
    run->is_line = symbol == known[HS_KNOWN_LINE];
    if (symbol == known[HS_KNOWN_PUT] || run->is_line) {
        run->text = hs_field(action, 0);
    } else if (symbol == known[HS_KNOWN_ALL]) {
        values_push(&run->lists, hs_field(action, 0));
    } else if (symbol != known[HS_KNOWN_INTERACT]) {
        return fail(run, "'main' or a statement of a 'do' block is not an action; use 'print' to write a value");
    } else if (run->has_read) {
        return fail(run, "'interact' can be used once only: it takes all of the input");
    } else {
        run->has_read = true;
        run->text = value_build(program_applier(program, 1)->symbol, (Value[]){hs_field(action, 0), unread_input(run)});
    }
    return true;
}

// A list's last action runs in its place, so a loop of actions needs no stack.
static G_GNUC_NO_INLINE bool take_action(HsRun *run)
{
    Value cell = evaluate(run, values_pop(&run->lists));
    if (cell == NO_VALUE || cell == VALUE_NIL)
        return cell == VALUE_NIL;
    if (!value_is_cons(cell))
        return fail(run, "'sequence_' is given something that is not a list");
    run->action = hs_field(cell, 0);
    if (hs_field(cell, 1) != VALUE_NIL)
        values_push(&run->lists, hs_field(cell, 1));
    return true;
}

// The entry is a fresh thunk and not its function's shared result, which would hold all that it has written.
static G_GNUC_NO_INLINE void start(HsRun *run, const Function *entry)
{
    run->action = value_build(entry->symbol, NULL);
}

void hs_list_output(void *runtime, Values *needs)
{
    const HsRun *run = ((HsRuntime *)runtime)->run;
    if (run && run->text != NO_VALUE)
        values_push(needs, run->text);
    for (size_t i = run ? run->lists.count : 0; i-- > 0;)
        values_push(needs, run->lists.items[i]);
}

bool hs_perform(HsRuntime *runtime, Machine *machine, const Function *entry, const Console *console, GError **error)
{
    HsRun run = {runtime, machine, console, error, .text = NO_VALUE};
    runtime->run = &run;
    heap_disarm_stack();
    start(&run, entry);
    bool fine = true;
    while (fine && (run.text != NO_VALUE || run.action != NO_VALUE || run.lists.count > 0))
        fine = run.text != NO_VALUE     ? write_character(&run)
               : run.action != NO_VALUE ? start_action(&run)
                                        : take_action(&run);
    runtime->run = NULL;
    return flush(&run, fine ? error : NULL) && fine;
}
