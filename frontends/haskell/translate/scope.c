#include "frontends/haskell/translate/scope.h"

#include <string.h>

#include "frontends/haskell/translate/unknown.h"

HsBlock hs_block_open(const HsScope *scope)
{
    return (HsBlock){scope->locals->len, scope->bindings->len};
}

Expr *hs_block_close(HsScope *scope, HsBlock block, Expr *body)
{
    while (scope->locals->len > block.locals) {
        HsMeaning *meaning = g_ptr_array_steal_index(scope->locals, scope->locals->len - 1);
        meaning->name->local = meaning->hidden;
    }
    guint count = scope->bindings->len - block.bindings;
    if (count == 0)
        return body;
    Expr *let = expr_let(scope->program, count, &g_array_index(scope->bindings, Binding, block.bindings), body);
    g_array_set_size(scope->bindings, block.bindings);
    return let;
}

HsGroup hs_local_group(const HsScope *scope)
{
    return (HsGroup){HS_LOCAL, scope->locals->len};
}

HsMeaning *hs_declared_in(HsGroup group, const HsName *name)
{
    if (group.level == HS_LOCAL)
        return name->local && name->local->position >= group.first ? name->local : NULL;
    return group.level == HS_GLOBAL ? name->global : name->library;
}

HsMeaning *hs_declare(HsScope *scope, HsGroup group, HsName *name, Span span)
{
    const HsMeaning *earlier = hs_declared_in(group, name);
    if (earlier && earlier->span.line == span.line)
        hs_fail(scope->context, span, "'%s' is bound twice here; give each its own name", name->text);
    else if (earlier)
        hs_fail(scope->context, span, "'%s' is already defined on line %u; a function's equations must stand together",
                name->text, earlier->span.line);
    else if (name->qualifier)
        hs_fail(scope->context, span, "'%s' cannot be defined with the name of a module", name->text);

    HsMeaning *meaning = ARENA_NEW(group.level == HS_LOCAL ? scope->scratch : scope->context->arena, HsMeaning, 1);
    *meaning = (HsMeaning){.name = name, .span = span, .level = group.level, .fixity = HS_DEFAULT_FIXITY};
    if (group.level != HS_LOCAL) {
        *(group.level == HS_GLOBAL ? &name->global : &name->library) = meaning;
        return meaning;
    }
    meaning->variable = variable_new(scope->program, name->text);
    meaning->position = scope->locals->len;
    meaning->hidden = name->local;
    name->local = meaning;
    g_ptr_array_add(scope->locals, meaning);
    return meaning;
}

void hs_bind(HsScope *scope, const HsMeaning *meaning, Expr *value)
{
    if (meaning->variable) {
        Binding binding = {meaning->variable, value};
        g_array_append_val(scope->bindings, binding);
    } else {
        meaning->function->body = value;
    }
}

Expr *hs_share(HsScope *scope, HsLevel level, Span span, Expr *value)
{
    if (expr_is_atom(value))
        return value;
    HsMeaning holder = {0};
    if (level == HS_LOCAL)
        holder.variable = variable_new(scope->program, NULL);
    else
        holder.function = program_add_function(scope->program, "pattern", 0, ORIGIN_INTERNAL, span);
    hs_bind(scope, &holder, value);
    return holder.variable ? expr_variable(scope->program, holder.variable)
                           : expr_function(scope->program, holder.function);
}

static HsMeaning *declare_tuple(HsScope *scope, HsName *name)
{
    size_t commas = strlen(name->text) - strlen("()");
    HsMeaning *meaning = hs_declare(scope, (HsGroup){.level = HS_LIBRARY}, name, (Span){0});
    meaning->constructor = symbols_tuple(scope->program->symbols, commas ? (uint32_t)commas + 1 : 0);
    return meaning;
}

HsMeaning *hs_find(HsScope *scope, HsName *name)
{
    if (name->qualifier) {
        HsModuleKind module = name->qualifier->module;
        return module == HS_OWN_MODULE       ? name->unqualified->global
               : module == HS_LIBRARY_MODULE ? name->unqualified->library
                                             : NULL;
    }
    if (name->local)
        return name->local;
    if (name->global && !scope->in_library)
        return name->global;
    return name->library || name->text[0] != '(' ? name->library : declare_tuple(scope, name);
}

static HsMeaning *parameter_for(HsScope *scope, HsName *name)
{
    for (guint i = 0; i < scope->parameters->len; i++) {
        HsMeaning *parameter = g_ptr_array_index(scope->parameters, i);
        if (parameter->name == name)
            return parameter;
    }
    HsMeaning *parameter = ARENA_NEW(scope->scratch, HsMeaning, 1);
    *parameter = (HsMeaning){.name = name, .fixity = HS_DEFAULT_FIXITY};
    parameter->variable = variable_new(scope->program, name->text);
    g_ptr_array_add(scope->parameters, parameter);
    return parameter;
}

HsMeaning *hs_resolve(HsScope *scope, const HsTree *use)
{
    HsName *name = use->name;
    HsMeaning *meaning = hs_find(scope, name);
    if (meaning)
        return meaning;
    if (scope->parameters && name->kind == HS_VARIABLE && !name->qualifier &&
        hs_check_width(scope->context, use->span, scope->parameters->len, "free variables"))
        return parameter_for(scope, name);
    hs_fail_unknown(scope->context, use);
    return NULL;
}

bool hs_is_library_name(HsScope *scope, const HsTree *tree, const char *text)
{
    if (tree->kind != TREE_VARIABLE && tree->kind != TREE_CONSTRUCTOR)
        return false;
    const HsMeaning *meaning = hs_find(scope, tree->name);
    return meaning && meaning->level == HS_LIBRARY && strcmp(meaning->name->text, text) == 0;
}

bool hs_is_public(const HsName *name)
{
    if (name->local || name->global)
        return true;
    const char *text = name->text;
    return name->library && text[0] != '_' && text[0] != '(' &&
           !(g_ascii_isupper(text[0]) && g_str_has_suffix(text, "'"));
}
