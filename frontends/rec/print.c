#include "frontends/rec/print.h"

enum { BUFFER_BYTES = 32 << 10 };

typedef struct {
    Machine *machine;
    const Symbols *symbols;
    const Console *console;
    Values waiting; // pairs: a term, and the number of brackets that close after it
    size_t used;
    char buffer[BUFFER_BYTES];
    GError **error;
} NormalFormPrinter;

static bool flush(NormalFormPrinter *printer)
{
    size_t used = printer->used;
    printer->used = 0;
    return printer->console->write(printer->console->data, printer->buffer, used, printer->error);
}

static inline bool put(NormalFormPrinter *printer, char byte)
{
    printer->buffer[printer->used++] = byte;
    return printer->used < BUFFER_BYTES || flush(printer);
}

static inline bool put_name(NormalFormPrinter *printer, const char *name)
{
    while (*name) {
        if (!put(printer, *name++))
            return false;
    }
    return true;
}

static inline void push(NormalFormPrinter *printer, Value term, intptr_t closing)
{
    values_push(&printer->waiting, term);
    values_push(&printer->waiting, value_of_small(closing));
}

// Prints the head of the next term. It is not inlined, so that no long-lived C frame keeps a printed term alive.
static G_GNUC_NO_INLINE bool print_head(NormalFormPrinter *printer)
{
    intptr_t closing = value_small(values_pop(&printer->waiting));
    Value term = value_resolve(values_pop(&printer->waiting));
    if (!value_is_evaluated(term))
        term = machine_evaluate(printer->machine, term, printer->error);
    if (term == NO_VALUE)
        return false;

    const Symbol *symbol = value_symbol(printer->symbols, term);
    if (!put_name(printer, symbol->name))
        return false;
    if (symbol->arity > 0) {
        for (uint32_t i = symbol->arity; i-- > 0;)
            push(printer, value_node(term)->fields[i], i + 1 == symbol->arity ? closing + 1 : 0);
        return put(printer, '(');
    }
    for (; closing > 0; closing--) {
        if (!put(printer, ')'))
            return false;
    }
    return put(printer, printer->waiting.count > 0 ? ',' : '\n');
}

static G_GNUC_NO_INLINE void start(NormalFormPrinter *printer, const Function *term)
{
    push(printer, value_build(term->symbol, NULL), 0);
}

bool rec_print(Machine *machine, const Function *term, const Console *console, GError **error)
{
    NormalFormPrinter printer = {machine, machine_program(machine)->symbols, console, .error = error};
    start(&printer, term);
    while (printer.waiting.count > 0) {
        if (!print_head(&printer))
            return false;
    }
    return flush(&printer);
}
