// Constructors: their symbols, and their uses in expressions.
#include <string.h>

#include "frontends/haskell/translate/desugar.h"

bool hs_is_newtype(const HsEntity *constructor)
{
    const HsTree *type = constructor->parent ? constructor->parent->declaration : NULL;
    return type && type->kind == TREE_NEWTYPE;
}

// Whether a newtype's constructor is left out of the rules. Keeping it, as a box, lets a rule or a graph show it, and
// an untyped program cannot do without it.
bool hs_is_erased(const HsTranslator *translator, const HsEntity *constructor)
{
    if (!translator->checker || !hs_is_newtype(constructor))
        return false;
    const HsEntity *type = constructor->parent;
    return type->unit->is_library || (type->meaning && type->meaning->is_erased);
}

// The symbol that every program has for the constructor, or NULL.
static Symbol *machine_symbol(HsTranslator *translator, const HsEntity *constructor)
{
    Symbols *symbols = translator->program->symbols;
    const char *name = constructor->name->text;
    if (name[0] == '(') {
        size_t commas = strlen(name) - strlen("()");
        return symbols_tuple(symbols, commas ? (uint32_t)commas + 1 : 0);
    }
    for (uint32_t id = SYMBOL_FALSE; id <= SYMBOL_GT; id++) {
        if (hs_is_base(translator, constructor, symbols_get(symbols, id)->name))
            return symbols_get(symbols, id);
    }
    return NULL;
}

static Guise guise_of(const HsEntity *constructor)
{
    const HsEntity *type = constructor->parent;
    if (type->unit->is_library && g_str_equal(type->name->text, "Map"))
        return constructor->declaration->count > 0 ? GUISE_TREE : GUISE_EMPTY_TREE;
    return type->unit->is_library && g_str_equal(type->name->text, "Array") ? GUISE_ARRAY : GUISE_PLAIN;
}

static const char *const *labels_of(Arena *arena, const HsTree *form)
{
    if (form->kind != TREE_RECORD_FORM || form->count == 0)
        return NULL;
    const char **labels = ARENA_NEW(arena, const char *, form->count);
    for (uint32_t i = 0; i < form->count; i++)
        labels[i] = arena_string(arena, form->items[i]->name->text);
    return labels;
}

// The constructors of a type need consecutive symbols.
static void add_symbols(HsTranslator *translator, const HsEntity *type)
{
    for (uint32_t rank = 0; rank < type->count; rank++) {
        HsEntity *constructor = type->children[rank];
        const HsTree *form = constructor->declaration;
        Symbol *symbol =
            symbols_add(translator->program->symbols, ROLE_CONSTRUCTOR, constructor->name->text, form->count);
        symbol->span = type->unit->is_library ? (Span){0} : form->span;
        symbol->rank = rank;
        symbol->siblings = type->count;
        symbol->notation = form->kind == TREE_INFIX_FORM ? NOTATION_INFIX : NOTATION_PREFIX;
        symbol->precedence = constructor->fixity.precedence;
        symbol->guise = guise_of(constructor);
        symbol->labels = labels_of(translator->program->symbols->arena, form);
        symbols_tell_apart(translator->program->symbols, symbol);
        hs_meaning(translator, constructor)->symbol = symbol;
    }
}

Symbol *hs_constructor_symbol(HsTranslator *translator, HsEntity *constructor)
{
    HsMeaning *meaning = hs_meaning(translator, constructor);
    if (!meaning->symbol)
        meaning->symbol = machine_symbol(translator, constructor);
    if (!meaning->symbol)
        add_symbols(translator, constructor->parent);
    return meaning->symbol;
}

bool hs_is_strict_field(const HsEntity *constructor, uint32_t field)
{
    const HsTree *form = constructor->declaration;
    return hs_is_newtype(constructor) || (form && field < form->count && form->items[field]->kind == TREE_STRICT_FIELD);
}

// A constructor as a function, which evaluates its strict fields.
static Function *constructor_function(HsTranslator *translator, HsEntity *constructor)
{
    Program *program = translator->program;
    if (hs_is_erased(translator, constructor)) {
        Function *identity = program_add_function(program, constructor->name->text, 1, ORIGIN_LIBRARY, (Span){0});
        identity->body = expr_variable(program, identity->parameters[0]);
        return identity;
    }
    const Symbol *symbol = hs_constructor_symbol(translator, constructor);
    Function *function = program_add_function(program, symbol->name, symbol->arity, ORIGIN_LIBRARY, constructor->span);
    Expr **fields = ARENA_NEW(translator->scratch, Expr *, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = expr_variable(program, hs_is_strict_field(constructor, i) ? variable_new(program, NULL)
                                                                              : function->parameters[i]);
    function->body = expr_construct(program, symbol, fields);
    for (uint32_t i = symbol->arity; i-- > 0;) {
        Variable *parameter = function->parameters[i];
        if (fields[i]->variable != parameter)
            function->body =
                expr_strict(program, fields[i]->variable, expr_variable(program, parameter), function->body);
    }
    return function;
}

static bool needs_no_evaluation(const HsEntity *constructor, uint32_t count, Expr *const *arguments)
{
    for (uint32_t i = 0; i < count; i++) {
        if (hs_is_strict_field(constructor, i) && arguments[i]->kind != EXPR_CONSTANT)
            return false;
    }
    return true;
}

Expr *hs_apply_constructor(HsTranslator *translator, HsEntity *constructor, uint32_t count, Expr *const *arguments)
{
    Program *program = translator->program;
    if (!hs_is_erased(translator, constructor)) {
        const Symbol *symbol = hs_constructor_symbol(translator, constructor);
        if (count == symbol->arity && needs_no_evaluation(constructor, count, arguments))
            return expr_construct(program, symbol, arguments);
    } else if (count > 0) {
        return expr_apply(program, arguments[0], count - 1, arguments + 1);
    }
    HsMeaning *meaning = hs_meaning(translator, constructor);
    if (!meaning->function)
        meaning->function = constructor_function(translator, constructor);
    return expr_apply(program, expr_function(program, meaning->function), count, arguments);
}
