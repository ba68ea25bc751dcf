// Local declarations, and the blocks that hold them. All the names of a group are declared before any is defined.
//
// Among the translator's bindings, one with no variable is an expression to evaluate before the block's body. One with
// no value is a slot that is kept for an overloaded value, so that bindings stay in the order of the source.
#include "frontends/haskell/translate/desugar.h"

static void add_binding(HsTranslator *translator, Variable *variable, Expr *value)
{
    Binding binding = {variable, value};
    g_array_append_val(translator->bindings, binding);
}

HsBlock hs_block_open(const HsTranslator *translator)
{
    return (HsBlock){translator->bindings->len, NULL};
}

static void define_versions(HsTranslator *translator, HsBlock *block)
{
    while (block->wanted) {
        const HsVersion *version = block->wanted;
        block->wanted = version->next;
        const HsMeaning *meaning = version->key.head;
        Expr *value = hs_local_version(translator, version);
        Binding *slot = &g_array_index(translator->bindings, Binding, meaning->slot);
        if (slot->value)
            add_binding(translator, version->variable, value);
        else
            *slot = (Binding){version->variable, value};
    }
}

Expr *hs_block_close(HsTranslator *translator, HsBlock *block, Expr *body)
{
    define_versions(translator, block);
    guint count = translator->bindings->len - block->first;
    if (count == 0)
        return body;

    Program *program = translator->program;
    Binding *bindings = &g_array_index(translator->bindings, Binding, block->first);
    for (guint i = count; i-- > 0;) {
        if (!bindings[i].variable && bindings[i].value)
            body = expr_strict(program, variable_new(program, NULL), bindings[i].value, body);
    }
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        if (bindings[i].variable)
            bindings[kept++] = bindings[i];
    }
    Expr *let = expr_let(program, kept, bindings, body);
    g_array_set_size(translator->bindings, block->first);
    return let;
}

Variable **hs_new_variables(HsTranslator *translator, uint32_t count)
{
    Variable **variables = ARENA_NEW(translator->scratch, Variable *, count);
    for (uint32_t i = 0; i < count; i++)
        variables[i] = variable_new(translator->program, NULL);
    return variables;
}

Variable *hs_declare_local(HsTranslator *translator, HsEntity *value)
{
    value->meaning = ARENA_NEW(translator->scratch, HsMeaning, 1);
    return value->meaning->variable = variable_new(translator->program, value->name->text);
}

void hs_declare_locals(HsTranslator *translator, const HsTree *pattern)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    hs_pattern_variables(pattern, values);
    for (guint i = 0; i < values->len; i++)
        hs_declare_local(translator, values->pdata[i]);
}

void hs_bind(HsTranslator *translator, const HsEntity *value, Expr *definition)
{
    if (value->meaning->variable)
        add_binding(translator, value->meaning->variable, definition);
    else
        value->meaning->function->body = definition;
}

void hs_force(HsTranslator *translator, Expr *expr)
{
    add_binding(translator, NULL, expr);
}

Expr *hs_share(HsTranslator *translator, Expr *value)
{
    if (expr_is_atom(value))
        return value;
    Variable *variable = variable_new(translator->program, NULL);
    add_binding(translator, variable, value);
    return expr_variable(translator->program, variable);
}

Expr *hs_share_at_top(HsTranslator *translator, Span span, Expr *value)
{
    if (expr_is_atom(value))
        return value;
    Function *function = program_add_function(translator->program, "pattern", 0, ORIGIN_INTERNAL, span);
    function->body = value;
    return expr_function(translator->program, function);
}

void hs_define_binding(HsTranslator *translator, const HsTree *binding, bool is_local)
{
    Expr *failure = hs_failure(translator, binding->span, "no guard of this binding holds");
    Expr *value = hs_body(translator, binding->items[1], failure);
    const HsTree *pattern = binding->items[0];
    while (pattern->kind == TREE_TYPED)
        pattern = pattern->items[0];
    if (pattern->kind == TREE_BANG && is_local)
        hs_bind_strictly(translator, pattern, value);
    else
        hs_bind_pattern(translator, pattern, value);
}

static bool is_overloaded(const HsTree *declaration)
{
    return declaration->kind == TREE_FUNCTION && hs_evidence_count(declaration->entity->parameters) > 0;
}

void hs_local_declarations(HsTranslator *translator, HsBlock *block, const HsTree *declarations)
{
    for (uint32_t i = 0; i < declarations->count; i++) {
        const HsTree *declaration = declarations->items[i];
        if (is_overloaded(declaration))
            declaration->entity->meaning =
                arena_copy(translator->scratch, &(HsMeaning){.block = block}, sizeof(HsMeaning));
        else if (declaration->kind == TREE_FUNCTION)
            hs_declare_local(translator, declaration->entity);
        else if (declaration->kind == TREE_BINDING)
            hs_declare_locals(translator, declaration->items[0]);
    }
    for (uint32_t i = 0; i < declarations->count; i++) {
        const HsTree *declaration = declarations->items[i];
        if (is_overloaded(declaration)) {
            declaration->entity->meaning->slot = translator->bindings->len;
            add_binding(translator, NULL, NULL);
        } else if (declaration->kind == TREE_FUNCTION) {
            hs_bind(translator, declaration->entity, hs_lambda(translator, declaration));
        } else if (declaration->kind == TREE_BINDING) {
            hs_define_binding(translator, declaration, true);
        }
    }
}
