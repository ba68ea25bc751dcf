#include "frontends/prolog/transform/listing.h"

#include <string.h>

#include "frontends/prolog/syntax/lexer.h"
#include "frontends/prolog/syntax/writer.h"

enum { INDENT = 4 };

typedef struct {
    GString *text;
    const PlOperators *operators;
    bool on_one_line;
    GHashTable *uses;  // from a variable to how often it occurs
    GHashTable *names; // from a variable to its name
    GHashTable *taken; // owns the names
} Listing;

static void count_uses(Listing *listing, PlTerm *term)
{
    for (; term->arity > 0; term = term->arguments[term->arity - 1])
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            count_uses(listing, term->arguments[i]);
    if (term->kind == PL_VARIABLE)
        g_hash_table_insert(listing->uses, term,
                            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(listing->uses, term)) + 1));
}

static const char *name_of(Listing *listing, PlTerm *variable)
{
    if (GPOINTER_TO_UINT(g_hash_table_lookup(listing->uses, variable)) == 1)
        return "_";
    char *name = g_hash_table_lookup(listing->names, variable);
    if (name)
        return name;
    const char *stem = variable->name + strspn(variable->name, "_");
    stem = g_ascii_isupper(*stem) ? stem : "V";
    name = g_strdup(stem);
    for (unsigned number = 1; g_hash_table_contains(listing->taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s%u", stem, number);
    }
    g_hash_table_add(listing->taken, name);
    g_hash_table_insert(listing->names, variable, name);
    return name;
}

static PlHandle inspect(void *listing, PlHandle handle, PlShape *shape)
{
    PlTerm *term = (PlTerm *)handle;
    *shape = (PlShape){term->kind, term->arity, term->kind == PL_VARIABLE ? name_of(listing, term) : term->name};
    return handle;
}

static void list_term(Listing *listing, const PlTerm *term, int priority)
{
    const PlView view = {inspect, pl_source_view.argument, listing};
    pl_write(listing->text, &view, listing->operators, (PlHandle)term, PL_QUOTED | PL_SPACED, priority);
}

static void next_line(Listing *listing, int column)
{
    if (listing->on_one_line)
        g_string_append_c(listing->text, ' ');
    else
        g_string_append_printf(listing->text, "\n%*s", column, "");
}

static void list_body(Listing *listing, const PlTerm *body, int column);

static void list_part(Listing *listing, const char *sign, const PlTerm *body, int column)
{
    if (*sign != '(')
        next_line(listing, column);
    g_string_append_printf(listing->text, "%-*s ", listing->on_one_line ? 0 : INDENT - 1, sign);
    list_body(listing, body, column + INDENT);
}

static void list_branches(Listing *listing, const PlTerm *body, int column)
{
    const char *sign = "(";
    for (; pl_is(body, ";", 2); body = body->arguments[1], sign = ";") {
        const PlTerm *branch = body->arguments[0];
        bool is_conditional = pl_is(branch, "->", 2) || pl_is(branch, "*->", 2);
        list_part(listing, sign, is_conditional ? branch->arguments[0] : branch, column);
        if (is_conditional)
            list_part(listing, branch->name, branch->arguments[1], column);
    }
    list_part(listing, sign, body, column);
    next_line(listing, column);
    g_string_append_c(listing->text, ')');
}

static void list_body(Listing *listing, const PlTerm *body, int column)
{
    for (; pl_is(body, ",", 2); body = body->arguments[1]) {
        list_body(listing, body->arguments[0], column);
        g_string_append_c(listing->text, ',');
        next_line(listing, column);
    }
    PlOperator op = pl_operator(listing->operators, body->name, PL_INFIX);
    if (pl_is(body, ";", 2)) {
        list_branches(listing, body, column);
    } else if (body->arity == 2 && op.priority == 700) {
        list_term(listing, body->arguments[0], op.left);
        g_string_append_c(listing->text, ' ');
        pl_write_atom(listing->text, body->name);
        g_string_append_c(listing->text, ' ');
        list_term(listing, body->arguments[1], op.right);
    } else {
        list_term(listing, body, 998);
    }
}

void cl_list_clause(GString *text, const PlOperators *operators, const ClClause *clause, bool on_one_line)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(cl_hash, cl_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(cl_hash, cl_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Listing listing = {text, operators, on_one_line, uses, names, taken};
    count_uses(&listing, clause->head);
    count_uses(&listing, clause->body);
    list_term(&listing, clause->head, 998);
    if (!pl_is(clause->body, "true", 0)) {
        g_string_append(text, " :-");
        next_line(&listing, INDENT);
        list_body(&listing, clause->body, INDENT);
    }
    g_string_append(text, pl_is_symbol(g_utf8_get_char(g_utf8_prev_char(text->str + text->len))) ? " .\n" : ".\n");
}

void cl_list_predicate(GString *text, const PlOperators *operators, const char *name, uint32_t arity,
                       const GArray *clauses)
{
    for (unsigned i = 0; i < clauses->len; i++)
        cl_list_clause(text, operators, &g_array_index(clauses, ClClause, i), false);
    if (clauses->len > 0)
        return;
    g_autoptr(Arena) arena = arena_new();
    PlTerm *head = pl_term_new(arena, arity ? PL_COMPOUND : PL_ATOM, name, arity, (Span){0});
    for (uint32_t i = 0; i < arity; i++)
        head->arguments[i] = pl_variable(arena, "_", i, (Span){0});
    cl_list_clause(text, operators, &(ClClause){head, pl_make(arena, (Span){0}, "fail", 0), arity}, true);
}
