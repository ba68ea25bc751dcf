#include "frontends/prolog/runtime/logic.h"

#include <string.h>

#include "frontends/prolog/runtime/control.h"
#include "frontends/prolog/runtime/copy.h"
#include "frontends/prolog/runtime/variants.h"

static Functor *add_functor(Logic *logic, const char *name, Symbol *symbol, Functor *atom)
{
    Functor *functor = ARENA_NEW(logic->program->arena, Functor, 1);
    *functor = (Functor){.name = name, .symbol = symbol, .atom = atom ? atom : functor};
    if (atom) {
        functor->next = atom->next;
        atom->next = functor;
    } else {
        g_hash_table_insert(logic->atoms, (char *)name, functor);
    }
    if (symbol->id >= logic->functors->len)
        g_ptr_array_set_size(logic->functors, (gint)symbol->id + 1);
    logic->functors->pdata[symbol->id] = functor;
    return functor;
}

Functor *logic_sibling(Logic *logic, Functor *functor, uint32_t arity)
{
    for (Functor *other = functor->atom; other; other = other->next) {
        if (other->symbol->arity == arity)
            return other;
    }
    Symbol *symbol = symbols_add(logic->program->symbols, ROLE_CONSTRUCTOR, functor->name, arity);
    return add_functor(logic, functor->name, symbol, functor->atom);
}

Functor *logic_functor(Logic *logic, const char *name, uint32_t arity)
{
    Functor *atom = g_hash_table_lookup(logic->atoms, name);
    if (!atom) {
        Symbol *symbol = symbols_add(logic->program->symbols, ROLE_CONSTRUCTOR, name, 0);
        atom = add_functor(logic, symbol->name, symbol, NULL);
    }
    return logic_sibling(logic, atom, arity);
}

Value logic_atom(Logic *logic, const char *name)
{
    return VALUE_ATOM(logic_functor(logic, name, 0)->symbol->id);
}

Value logic_make(Logic *logic, const char *name, uint32_t arity, ...)
{
    Node *node = node_new(NODE_CONSTRUCTOR, logic_functor(logic, name, arity)->symbol->id, arity);
    va_list fields;
    va_start(fields, arity);
    for (uint32_t i = 0; i < arity; i++)
        node->fields[i] = va_arg(fields, Value);
    va_end(fields);
    return value_of_node(node);
}

Value logic_indicator(const Functor *functor, Logic *logic)
{
    return logic_make(logic, "/", 2, VALUE_ATOM(functor->atom->symbol->id), value_of_small(functor->symbol->arity));
}

uint32_t logic_site(Logic *logic, Span at)
{
    g_array_append_val(logic->sites, at);
    return logic->sites->len - 1;
}

Function *logic_add_host(Logic *logic, const char *name, uint32_t arity, HostFunction *host)
{
    return program_add_host(logic->program, name, arity, 0, host, logic);
}

void logic_add_builtins(Logic *logic, const PlBuiltin *builtins, size_t count)
{
    for (const PlBuiltin *builtin = builtins; builtin < builtins + count; builtin++) {
        Functor *functor = logic_functor(logic, builtin->name, builtin->arity);
        uint32_t arity = builtin->kind == BUILTIN_CONTROL ? builtin->arity + 2 : MAX(builtin->arity, 1);
        functor->builtin = builtin;
        functor->host = logic_add_host(logic, builtin->name, arity, builtin->host);
    }
}

Logic *logic_new(Program *program)
{
    Symbols *symbols = program->symbols;
    Logic *logic = heap_allocate_root(sizeof *logic);
    logic->program = program;
    logic->operators = pl_operators_new();
    logic->atoms = g_hash_table_new(g_str_hash, g_str_equal);
    logic->functors = g_ptr_array_new();
    logic->sites = g_array_new(FALSE, FALSE, sizeof(Span));
    logic->text = g_string_new(NULL);
    logic->variants = variants_new();
    logic->unbound = symbols_add(symbols, ROLE_CONSTRUCTOR, "Unbound", 1);
    logic->reference = symbols_add(symbols, ROLE_CONSTRUCTOR, "Reference", 1);
    logic->unbound_head = NODE_HEAD(NODE_CONSTRUCTOR, logic->unbound->id);
    logic->reference_head = NODE_HEAD(NODE_CONSTRUCTOR, logic->reference->id);
    logic->string = logic_functor(logic, "$string", 1)->symbol;
    logic_site(logic, (Span){0});
    add_functor(logic, PL_NIL, symbols_get(symbols, SYMBOL_NIL), NULL);
    add_functor(logic, PL_CONS, symbols_get(symbols, SYMBOL_CONS), logic_functor(logic, PL_CONS, 0));
    control_install(logic);
    arithmetic_install(logic);
    inspection_install(logic);
    text_install(logic);
    return logic;
}

void logic_free(Logic *logic)
{
    pl_operators_free(logic->operators);
    g_hash_table_unref(logic->atoms);
    g_ptr_array_unref(logic->functors);
    g_array_unref(logic->sites);
    g_string_free(logic->text, TRUE);
    heap_free_root(logic);
}

void logic_reset(Logic *logic)
{
    logic->abandon(logic, 0);
    choices_cut(logic, 0);
    values_truncate(&logic->trail, 0);
    logic->ball = NO_VALUE;
    logic->library_site = 0;
    logic->has_halted = false;
}

Value logic_throw(Logic *logic, Value ball)
{
    Value copy = term_copy(logic, ball);
    if (!copy)
        return logic_refuse(logic, "cyclic terms");
    logic->ball = copy;
    logic->ball_site = 0;
    return VALUE_THROWN;
}

Value logic_error(Logic *logic, Value formal)
{
    return logic_throw(logic, logic_make(logic, "error", 2, formal, term_fresh(logic)));
}

Value logic_unbound_error(Logic *logic)
{
    return logic_error(logic, logic_atom(logic, "instantiation_error"));
}

Value logic_domain_error(Logic *logic, const char *domain, Value culprit)
{
    return logic_error(logic, logic_make(logic, "domain_error", 2, logic_atom(logic, domain), culprit));
}

Value logic_type_error(Logic *logic, const char *type, Value culprit)
{
    if (term_is_unbound(logic, term_follow(logic, culprit)))
        return logic_unbound_error(logic);
    return logic_error(logic, logic_make(logic, "type_error", 2, logic_atom(logic, type), culprit));
}

// The ball of a refusal is a record, which no program can make.
Value logic_refuse(Logic *logic, const char *what)
{
    PlRefusal *refusal = record_new(sizeof *refusal);
    refusal->what = g_intern_string(what);
    logic->ball = value_of_record(refusal);
    logic->ball_site = 0;
    return VALUE_THROWN;
}

const char *logic_lacks(const char *name, uint32_t arity)
{
    static const char *const lacking[][2] = {
        {"assert, retract or clause/2",
         " assert/1 assert/2 asserta/1 asserta/2 assertz/1 assertz/2 retract/1 retractall/1 abolish/1 abolish/2"
         " clause/2 recorda/2 recorda/3 recordz/2 recordz/3 recorded/2 recorded/3 erase/1 listing/1 "},
        {"global variables or changes in place",
         " nb_setval/2 nb_getval/2 b_setval/2 b_getval/2 flag/3 setarg/3 nb_setarg/3 gensym/2 "},
        {"strings",
         " string_concat/3 string_length/2 string_chars/2 string_codes/2 string_code/3 string_to_atom/2 atom_string/2"
         " number_string/2 term_string/2 sub_string/5 split_string/4 string_upper/2 string_lower/2 text_to_string/2"
         " text_concat/3 read_line_to_string/2 with_output_to/2 "},
        {"modules", " :/2 module/2 use_module/1 use_module/2 ensure_loaded/1 consult/1 include/1 "},
        {"constraints",
         " #=/2 #\\=/2 #</2 #>/2 #=</2 #>=/2 in/2 ins/2 label/1 labeling/2 all_different/1 all_distinct/1 dif/2"
         " freeze/2 when/2 put_attr/3 get_attr/3 {}/1 "},
        {"input or files", " read/1 read/2 read_term/2 read_term/3 get_char/1 get_char/2 open/3 open/4 close/1 "},
        {"negation under the well-founded semantics", " tnot/1 undefined/0 "},
    };
    g_autofree char *wanted = g_strdup_printf(" %s/%u ", name, arity);
    for (size_t i = 0; i < G_N_ELEMENTS(lacking); i++) {
        if (!strchr(name, ' ') && strstr(lacking[i][1], wanted))
            return lacking[i][0];
    }
    return NULL;
}
