// The stepper: the host functions that run in place of a program's code, and reduce one call at a time.
#include <string.h>

#include "strategies/machine/snapshot.h"
#include "strategies/steps/state.h"

// What the stepper keeps for one function of the program, in order to run in its place.
typedef struct {
    Stepper *stepper;
    Function *function;
    Expr *code; // the call of its host; NULL if the function's own code runs
    Expr *body;
    bool has_verdicts;
    Function *quiet; // takes the arguments and a seal
    Function *again; // under call by name: takes the arguments as far as they are evaluated, as they were, and a seal
    Function *real;  // of a primitive: does the operation
    HostFunction *host;
    void *host_data;
} Proxy;

static Proxy *proxy_of(Stepper *stepper, Function *function)
{
    Proxy *found = g_hash_table_lookup(stepper->proxies, function);
    if (!found) {
        found = ARENA_NEW(stepper->program->arena, Proxy, 1);
        *found = (Proxy){.stepper = stepper, .function = function};
        g_hash_table_insert(stepper->proxies, function, found);
    }
    return found;
}

Function *stepper_meaning(const Stepper *stepper, Function *function)
{
    Function *meant = g_hash_table_lookup(stepper->meanings, function);
    if (meant)
        return meant;
    return function->lowered && function->lowered->original ? function->lowered->original : function;
}

// Adds a function whose body is a call of `meant`, which is also how a derived rule that holds it is listed.
static Function *add_synonym(Stepper *stepper, Function *meant, uint32_t arity, HostFunction *host)
{
    Program *program = stepper->program;
    Function *function = program_add_function(program, meant->name, arity, ORIGIN_INTERNAL, (Span){0});
    function->body = expr_call(program, meant, expr_variables(program, meant->arity, function->parameters));
    function->host = host;
    function->host_data = proxy_of(stepper, meant);
    function->harmless = true;
    g_hash_table_insert(stepper->meanings, function, meant);
    return function;
}

static Value give_second(Machine *machine, void *data G_GNUC_UNUSED, const Value *arguments)
{
    machine_refund(machine);
    return arguments[1];
}

static Value after(const Stepper *stepper, Value needed, Value rest)
{
    return value_build(stepper->await->symbol, (Value[]){needed, rest});
}

static bool announce(const Stepper *stepper, Redex redex)
{
    if (stepper->listener(stepper->data, &redex))
        return true;
    machine_fail(stepper->machine, ERROR_LIMIT, "stopped after the steps that were to be shown");
    return false;
}

// Copies the values into the collected heap, with room for one more.
static Value *copy_of(const Value *values, uint32_t count)
{
    return memcpy(heap_allocate((count + 1) * sizeof(Value)), values, count * sizeof(Value));
}

// Returns `seal` if it is unbroken, and otherwise NO_VALUE. A thunk without a seal holds () in its place.
static Value if_intact(Value seal)
{
    return value_is_node(seal) && !((Seal *)value_record(seal))->is_broken ? seal : NO_VALUE;
}

static Value run_quietly(Machine *machine, void *data, const Value *arguments);

static Value quiet_call(Proxy *self, const Value *arguments, Value seal)
{
    uint32_t arity = self->function->arity;
    self->quiet = self->quiet ? self->quiet : add_synonym(self->stepper, self->function, arity + 1, run_quietly);
    Value *fields = copy_of(arguments, arity);
    fields[arity] = seal;
    return value_build(self->quiet->symbol, fields);
}

Value stepper_call(Stepper *stepper, Function *function, const Value *arguments)
{
    bool is_quiet = stepper->seal && !function->host &&
                    (function->origin == ORIGIN_LIBRARY || g_hash_table_contains(stepper->is_part, function));
    return is_quiet ? quiet_call(proxy_of(stepper, function), arguments, stepper->seal)
                    : value_build(function->symbol, arguments);
}

static Value run_again(Machine *machine, void *data, const Value *arguments);

Value stepper_graph_of(Stepper *stepper, const Redex *redex)
{
    return redex->seal ? quiet_call(proxy_of(stepper, redex->function), redex->arguments, redex->seal)
                       : value_build(redex->function->symbol, redex->arguments);
}

const Seal *stepper_seal_of(const Stepper *stepper, Value node)
{
    const Function *function =
        value_is(node, NODE_THUNK) ? value_symbol(stepper->program->symbols, node)->function : NULL;
    bool has_seal = function && (function->host == run_quietly || function->host == run_again);
    return has_seal ? value_record(if_intact(value_node(node)->fields[function->arity - 1])) : NULL;
}

static Value end_sealed_call(Machine *machine, void *data, const Value *arguments)
{
    Stepper *stepper = data;
    Value call = value_resolve(arguments[SEALED_CALL]);
    Function *function = value_symbol(stepper->program->symbols, call)->function;
    machine_refund(machine);
    Value value = arguments[SEALED_GRAPH];
    Seal *seal = value_record(arguments[SEALED_SEAL]);
    seal->is_broken = !seal->lasts;
    stepper->latest = seal->outer;
    const Value *given = copy_of(value_node(call)->fields, function->arity);
    if (proxy_of(stepper, function)->has_verdicts) {
        Redex verdict = {REDEX_VERDICT, function, given, .result = verdict_rule(value)};
        return announce(stepper, verdict) ? value_node(value)->fields[0] : NO_VALUE;
    }
    const Symbol *symbol = value_symbol(stepper->program->symbols, value);
    RedexKind kind = symbol && is_action(symbol)                                 ? REDEX_QUIET
                     : seal->lasts && value_is_cons(value) && !is_literal(value) ? REDEX_BEGUN
                                                                                 : REDEX_SEALED;
    Redex redex = {kind, .function = function, .arguments = given};
    return announce(stepper, redex) ? value : NO_VALUE;
}

static Value new_seal(Stepper *stepper, const Redex *redex, bool lasts)
{
    Seal *seal = record_new(sizeof *seal);
    seal->outer = stepper->latest;
    seal->call = value_build(redex->function->symbol, redex->arguments);
    seal->lasts = lasts;
    return value_of_record(stepper->latest = seal);
}

static Value sealed_call(const Stepper *stepper, Value graph, Value seal)
{
    return value_build(stepper->sealed->symbol, (Value[]){graph, ((Seal *)value_record(seal))->call, seal});
}

static Value operate(Proxy *self, const Value *arguments, Value seal)
{
    Stepper *stepper = self->stepper;
    Machine *machine = stepper->machine;
    machine_refund(machine);
    Value operands[] = {value_resolve(arguments[0]), value_resolve(arguments[1])};
    bool is_seq = self->function->primitive == PRIMITIVE_SEQ;
    for (int i = 0; i < (is_seq ? 1 : 2); i++) {
        if (value_is_evaluated(operands[i]))
            continue;
        operands[i] = stepper->program->by_name ? machine_copy(machine, operands[i]) : operands[i];
        return after(stepper, operands[i],
                     seal ? quiet_call(self, operands, seal) : value_build(self->function->symbol, operands));
    }
    // A comparison of structures goes on to evaluate their fields.
    bool starts_seal = !seal && !is_seq && value_is(operands[0], NODE_CONSTRUCTOR);
    Redex redex = {seal || starts_seal ? REDEX_QUIET : REDEX_SHOWN, .function = self->function, .arguments = operands,
                   .seal = seal};
    if (!announce(stepper, redex))
        return NO_VALUE;
    if (is_seq)
        return stepper->program->by_name ? machine_copy(machine, operands[1]) : operands[1];
    self->real = self->real ? self->real : add_synonym(stepper, self->function, 2, NULL);
    Value graph = value_build(self->real->symbol, operands);
    return starts_seal ? sealed_call(stepper, graph, new_seal(stepper, &redex, false)) : graph;
}

static Value run_primitive(Machine *machine G_GNUC_UNUSED, void *data, const Value *arguments)
{
    return operate(data, arguments, NO_VALUE);
}

static Value run_host(Machine *machine, void *data, const Value *arguments)
{
    const Proxy *self = data;
    RedexKind kind = is_private(self->function) ? REDEX_QUIET : REDEX_SHOWN;
    bool goes_on = announce(self->stepper, (Redex){kind, .function = self->function, .arguments = arguments});
    return goes_on ? self->host(machine, self->host_data, arguments) : NO_VALUE;
}

void stepper_watch_host(Stepper *stepper, Function *function)
{
    if (!function->host || function->host == run_host)
        return;
    Proxy *self = proxy_of(stepper, function);
    self->host = function->host;
    self->host_data = function->host_data;
    function->host = run_host;
    function->host_data = self;
}

Expr *stepper_body(Stepper *stepper, Function *function)
{
    Program *program = stepper->program;
    Proxy *self = proxy_of(stepper, function);
    if (!self->body) {
        self->body = lower_lifted(program, function);
        if (program->shares_subterms && !program->by_name && !g_hash_table_contains(stepper->is_part, function))
            self->body = pass_subterms(program, self->body);
        Expr *plain = self->body;
        self->body = g_hash_table_contains(stepper->is_part, function) ? plain : with_verdicts(program, plain);
        self->has_verdicts = self->body != plain;
    }
    return self->body;
}

// The search for the equation that matches.
typedef struct {
    Expr *expr;
    const Bound *scope;
    const Bound *needed; // the variable that must be evaluated before it can go on, or NULL
} Matching;

static const Bound *evaluated_subject(Matching *matching, const Expr *subject)
{
    const Bound *bound = subject->kind == EXPR_VARIABLE ? scope_find(matching->scope, subject->variable) : NULL;
    if (bound && !value_is_evaluated(value_resolve(bound->value)))
        matching->needed = bound;
    return matching->needed ? NULL : bound;
}

static bool take_alternative(const Symbols *symbols, Matching *matching)
{
    const Expr *select = matching->expr;
    const Bound *subject = evaluated_subject(matching, select->select.subject);
    if (!subject)
        return false;
    Value value = value_resolve(subject->value);
    const Symbol *symbol = value_symbol(symbols, value);
    matching->expr = select->select.otherwise;
    for (uint32_t i = 0; i < select->count; i++) {
        const Alternative *alternative = &select->select.alternatives[i];
        if (alternative->symbol ? alternative->symbol != symbol : alternative->constant != value)
            continue;
        Bound note = *subject;
        note.alternative = alternative;
        matching->scope = scope_with(matching->scope, note);
        for (uint32_t j = 0; alternative->symbol && j < alternative->symbol->arity; j++)
            matching->scope = scope_with(matching->scope, (Bound){alternative->fields[j], value_node(value)->fields[j],
                                                                  .whole = subject, .position = j});
        matching->expr = alternative->body;
        break;
    }
    return true;
}

static bool take_strict(Matching *matching)
{
    const Expr *strict = matching->expr;
    const Bound *subject = evaluated_subject(matching, strict->strict.value);
    if (!subject)
        return false;
    matching->scope =
        scope_with(matching->scope, (Bound){strict->strict.variable, subject->value, .position = UINT32_MAX});
    matching->expr = strict->strict.body;
    return true;
}

// Goes past one test of a variable, or one jump. Returns false at the right-hand side, or if a value is needed.
static bool match_further(Stepper *stepper, Matching *matching)
{
    Expr *expr = matching->expr;
    switch (expr->kind) {
    case EXPR_CASE:
        return take_alternative(stepper->program->symbols, matching);
    case EXPR_STRICT:
        return take_strict(matching);
    case EXPR_TRY:
        g_hash_table_insert(stepper->fallbacks, expr->attempt.label, expr->attempt.second);
        matching->expr = expr->attempt.first;
        return true;
    case EXPR_NEXT:
        if (scope_find(matching->scope, expr->label))
            return false;
        matching->expr = g_hash_table_lookup(stepper->fallbacks, expr->label);
        return true;
    default:
        return false;
    }
}

// Call by name evaluates a copy, and so needs a copy of each constructor on the way to it.
static Value evaluate_copy(Proxy *self, const Bound *needed, const Value *tested, const Value *given, Value seal)
{
    Stepper *stepper = self->stepper;
    uint32_t arity = self->function->arity;
    Value copy = machine_copy(stepper->machine, needed->value);
    Value part = copy;
    for (; needed->whole; needed = needed->whole) {
        Value whole = value_resolve(needed->whole->value);
        whole = value_build(value_symbol(stepper->program->symbols, whole), value_node(whole)->fields);
        value_node(whole)->fields[needed->position] = part;
        part = whole;
    }
    Value *both = heap_allocate(sizeof(Value) * (2 * arity + 1));
    memcpy(both, tested, arity * sizeof(Value));
    memcpy(both + arity, given, arity * sizeof(Value));
    both[needed->position] = part;
    both[(size_t)2 * arity] = seal ? seal : VALUE_UNIT;
    self->again = self->again ? self->again : add_synonym(stepper, self->function, 2 * arity + 1, run_again);
    return after(stepper, copy, value_build(self->again->symbol, both));
}

// Announces a reduction and builds its right-hand side, with the variables of `scope` in place of the redex's own. The
// graph is built under a seal if the redex has one or starts one.
static Value reduce(Stepper *stepper, Redex redex, const Bound *scope)
{
    Value seal = redex.seal;
    bool is_entry = redex.function->arity == 0 && redex.function->origin == ORIGIN_INTERNAL;
    Manner manner = seal ? MANNER_SILENT : manner_of(stepper, &redex);
    if (proxy_of(stepper, redex.function)->has_verdicts) {
        Expr *chosen = verdict_result(redex.result);
        manner = chosen ? MANNER_SHOWN : MANNER_SEALED;
        redex.result = chosen ? chosen : redex.result;
    }
    redex.kind = manner == MANNER_SHOWN ? REDEX_SHOWN : REDEX_QUIET;
    if (!is_entry && !announce(stepper, redex))
        return NO_VALUE;
    if (redex.result->kind == EXPR_FAIL)
        return machine_raise(stepper->machine, (Fault){FAULT_NO_MATCH, NO_VALUE}, redex.result->message);
    bool starts_seal = manner == MANNER_SEALED || manner == MANNER_SEALED_TEXT;
    seal = starts_seal ? new_seal(stepper, &redex, manner == MANNER_SEALED_TEXT) : seal;
    stepper->seal = seal;
    Value graph = instantiate(stepper, redex.result, scope);
    stepper->seal = NO_VALUE;
    return starts_seal ? sealed_call(stepper, graph, seal) : graph;
}

// A text that is known in full is put in front of another at once, and not letter by letter. Returns whether it was.
static bool append_text(Proxy *self, const Value *arguments, Value *result)
{
    if (!function_is_library(self->function, "++") || self->function->arity != 2)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!is_literal(value_resolve(arguments[0])) || !value_append_text(text, arguments[0]) || text->len == 0 ||
        !g_utf8_validate(text->str, (gssize)text->len, NULL))
        return false;
    bool goes_on = announce(self->stepper, (Redex){REDEX_SEALED, .function = self->function, .arguments = arguments});
    *result = goes_on ? value_of_text(text->str, text->len, arguments[1]) : NO_VALUE;
    return true;
}

// The patterns are matched against `tested`, but a parameter in the right-hand side stands for what was `given`.
static Value rewrite(Proxy *self, const Value *tested, const Value *given, Value seal)
{
    Stepper *stepper = self->stepper;
    Function *function = self->function;
    machine_refund(stepper->machine);
    Value text = NO_VALUE;
    if (!seal && append_text(self, tested, &text))
        return text;
    // A closure is made without a seal, so the library's are taken to belong to the sealed call that applies them.
    if (!seal && function->parent && function->origin == ORIGIN_LIBRARY && stepper->latest)
        seal = if_intact(value_of_record(stepper->latest));
    Matching matching = {.expr = stepper_body(stepper, function)};
    for (uint32_t i = 0; i < function->arity; i++)
        matching.scope = scope_with(matching.scope, (Bound){function->parameters[i], tested[i], .position = i});

    // A conditional makes one choice, and leaves any test in its branch to another step.
    bool is_single = g_hash_table_contains(stepper->is_part, function) && matching.expr->kind == EXPR_CASE &&
                     alternative_head(matching.expr->select.alternatives) <= VALUE_TRUE &&
                     matching.expr->select.alternatives->symbol;
    while (match_further(stepper, &matching) && !is_single)
        continue;
    if (matching.needed && stepper->program->by_name)
        return evaluate_copy(self, matching.needed, tested, given, seal);
    if (matching.needed && seal)
        return after(stepper, matching.needed->value, quiet_call(self, tested, seal));
    if (matching.needed) {
        const Function *resumed =
            function->origin == ORIGIN_INTERNAL ? function : lower_plain_twin(stepper->program, function);
        return after(stepper, matching.needed->value, value_build(resumed->symbol, tested));
    }

    const Bound *scope = matching.scope;
    for (uint32_t i = 0; i < function->arity && tested != given; i++)
        scope = scope_with(scope, (Bound){function->parameters[i], given[i], .position = i});
    return reduce(stepper, (Redex){REDEX_SHOWN, function, tested, matching.expr, matching.scope, seal}, scope);
}

static Value run_function(Machine *machine G_GNUC_UNUSED, void *data, const Value *arguments)
{
    const Value *copy = copy_of(arguments, ((Proxy *)data)->function->arity);
    return rewrite(data, copy, copy, NO_VALUE);
}

static Value run_quietly(Machine *machine G_GNUC_UNUSED, void *data, const Value *arguments)
{
    const Function *function = ((Proxy *)data)->function;
    const Value *copy = copy_of(arguments, function->arity);
    Value seal = if_intact(arguments[function->arity]);
    return function->primitive ? operate(data, copy, seal) : rewrite(data, copy, copy, seal);
}

static Value run_again(Machine *machine G_GNUC_UNUSED, void *data, const Value *arguments)
{
    uint32_t arity = ((Proxy *)data)->function->arity;
    return rewrite(data, copy_of(arguments, arity), copy_of(arguments + arity, arity),
                   if_intact(arguments[(size_t)2 * arity]));
}

// Whether an internal function is one that the machine or a strategy needs as it is, such as an applier.
static bool is_machinery(const Stepper *stepper, Function *function)
{
    if (function->origin != ORIGIN_INTERNAL || g_hash_table_contains(stepper->is_part, function))
        return false;
    bool is_lowered = function->lowered && (function->lowered->born_lifted || function->lowered->original);
    bool runs_once = function->lowered && function->lowered->runs_once;
    return g_hash_table_contains(stepper->meanings, function) || is_lowered || (function->arity > 0 && !runs_once);
}

static Expr *stand_in(void *data, Function *function)
{
    Stepper *stepper = data;
    Program *program = stepper->program;
    if (function->host || is_machinery(stepper, function))
        return NULL;
    Proxy *self = proxy_of(stepper, function);
    if (!self->code) {
        // The host takes at least one argument, because a function without any would be a constant.
        Function *host =
            add_synonym(stepper, function, MAX(function->arity, 1), function->primitive ? run_primitive : run_function);
        Expr *unit = expr_constant(program, VALUE_UNIT);
        self->code = expr_call(
            program, host, function->arity ? expr_variables(program, function->arity, function->parameters) : &unit);
    }
    return self->code;
}

// Adds a host function that evaluates its first argument, and is read as its second.
static Function *add_waiter(Stepper *stepper, uint32_t arity, HostFunction *host)
{
    Function *function = program_add_function(stepper->program, "await", arity, ORIGIN_INTERNAL, (Span){0});
    function->body = expr_variable(stepper->program, function->parameters[1]);
    function->host = host;
    function->host_data = stepper;
    function->host_strict = 1;
    function->harmless = true;
    return function;
}

Stepper *stepper_new(Machine *machine, StepListener *listener, void *data)
{
    Program *program = machine_program(machine);
    Stepper *stepper = heap_allocate_root(sizeof *stepper);
    *stepper = (Stepper){
        .machine = machine,
        .program = program,
        .listener = listener,
        .data = data,
        .proxies = g_hash_table_new(NULL, NULL),
        .meanings = g_hash_table_new(NULL, NULL),
        .parts = g_hash_table_new(NULL, NULL),
        .is_part = g_hash_table_new(NULL, NULL),
        .fallbacks = g_hash_table_new(NULL, NULL),
        .constants = g_hash_table_new(NULL, NULL),
    };
    stepper->await = add_waiter(stepper, 2, give_second);
    stepper->sealed = add_waiter(stepper, SEALED_FIELDS, end_sealed_call);
    program->in_source_order = true;
    program->stand_in = stand_in;
    program->stand_in_data = stepper;
    return stepper;
}

void stepper_free(Stepper *stepper)
{
    GHashTable *tables[] = {stepper->proxies, stepper->meanings,  stepper->parts,
                            stepper->is_part, stepper->fallbacks, stepper->constants};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    stepper->program->stand_in = NULL;
    heap_free_root(stepper);
}
