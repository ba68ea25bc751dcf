#include "frontends/python/bezoar/builder.h"

// Every pass recurses over blocks, and CPython lets `or` chains and `match` statements be of any length.
enum { DEEPEST_BLOCK = 2000 };

typedef struct {
    BezoarInstruction *instruction; // NULL for `nonlocal`, and for the `__class__` that `super` implies
    PyObject *name;
} Mention;

struct Draft {
    BezoarScope *scope;
    Draft *outer;
    GHashTable *uses;      // name to NameUse flags
    GHashTable *variables; // name to BezoarVariable
    GArray *mentions;
    BezoarVariable *class_cell;
};

struct OpenBlock {
    BezoarBlock *block;
    GPtrArray *instructions;
    OpenBlock *outer;
    int depth;
};

BezoarScope *builder_scope(const Builder *builder)
{
    return builder->draft->scope;
}

void builder_refuse_syntax(Builder *builder, const char *kind)
{
    if (!builder->error)
        g_set_error(&builder->error, ATONCE_ERROR, ERROR_SOURCE,
                    "its file uses syntax that atonce does not know (ast.%s)", kind);
}

static BezoarBlock *open_block(Builder *builder)
{
    OpenBlock *open = g_new(OpenBlock, 1);
    *open = (OpenBlock){ARENA_NEW(builder->arena, BezoarBlock, 1), g_ptr_array_new(), builder->block,
                        builder->block ? builder->block->depth + 1 : 0};
    open->block->scope = builder_scope(builder);
    builder->block = open;
    return open->block;
}

void builder_open_block(Builder *builder, BezoarInstruction *parent, BezoarPart part)
{
    BezoarBlock *block = open_block(builder);
    block->parent = parent;
    block->part = part;
    parent->blocks[part] = block;
    if (builder->block->depth > DEEPEST_BLOCK && !builder->error)
        g_set_error(&builder->error, ATONCE_ERROR, ERROR_SOURCE,
                    "its file has a chain of more than %d conditions or cases, on line %d", DEEPEST_BLOCK,
                    parent->range.line);
}

void builder_close_block(Builder *builder, BezoarRegister result)
{
    g_autofree OpenBlock *open = builder->block;
    g_autoptr(GPtrArray) instructions = open->instructions;
    open->block->result = result;
    open->block->count = instructions->len;
    if (instructions->len)
        open->block->instructions = arena_copy(builder->arena, instructions->pdata, instructions->len * sizeof(void *));
    builder->block = open->outer;
}

BezoarScope *builder_open_scope(Builder *builder, BezoarScopeKind kind, PyObject *name, BezoarRange range)
{
    BezoarScope *scope = ARENA_NEW(builder->arena, BezoarScope, 1);
    *scope = (BezoarScope){.kind = kind,
                           .name = Py_NewRef(name),
                           .range = range,
                           .variables = g_ptr_array_new(),
                           .free = g_ptr_array_new(),
                           .children = g_ptr_array_new(),
                           .definitions = g_ptr_array_new()};
    if (builder->draft) {
        scope->parent = builder_scope(builder);
        g_ptr_array_add(scope->parent->children, scope);
    }
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){.scope = scope,
                     .outer = builder->draft,
                     .uses = g_hash_table_new(NULL, NULL),
                     .variables = g_hash_table_new(NULL, NULL),
                     .mentions = g_array_new(false, false, sizeof(Mention))};
    g_ptr_array_add(builder->drafts, draft);
    builder->draft = draft;
    scope->body = open_block(builder);
    return scope;
}

void builder_close_scope(Builder *builder, BezoarRegister result)
{
    BezoarRange end = builder_scope(builder)->range;
    end.line = end.end_line;
    end.column = end.end_column;
    emit_unary(builder, BEZOAR_RETURN, end,
               result == BEZOAR_NO_REGISTER ? emit_constant(builder, end, Py_None) : result);
    builder_close_block(builder, BEZOAR_NO_REGISTER);
    builder->draft = builder->draft->outer;
}

static void draft_free(void *data)
{
    Draft *draft = data;
    g_hash_table_unref(draft->uses);
    g_hash_table_unref(draft->variables);
    g_array_unref(draft->mentions);
    g_free(draft);
}

void builder_start(Builder *builder)
{
    builder->arena = arena_new();
    builder->drafts = g_ptr_array_new_with_free_func(draft_free);
    builder_open_scope(builder, BEZOAR_SCOPE_MODULE, builder_text("<module>"), (BezoarRange){1, 1, 0, 0});
}

PyObject *builder_text(const char *text)
{
    return PyUnicode_InternFromString(text);
}

PyObject *builder_mangle(const Builder *builder, PyObject *name)
{
    const char *text = PyUnicode_AsUTF8(name);
    if (builder->class_name && g_str_has_prefix(text, "__") && !g_str_has_suffix(text, "__") && !strchr(text, '.')) {
        const char *owner = PyUnicode_AsUTF8(builder->class_name);
        owner += strspn(owner, "_");
        if (*owner) {
            g_autofree char *mangled = g_strconcat("_", owner, text, NULL);
            return builder_text(mangled);
        }
    }
    Py_INCREF(name);
    PyUnicode_InternInPlace(&name);
    return name;
}

static unsigned uses_of(const Draft *draft, PyObject *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(draft->uses, name));
}

static void add_use(Draft *draft, PyObject *name, NameUse use)
{
    g_hash_table_insert(draft->uses, name, GUINT_TO_POINTER(uses_of(draft, name) | use));
}

static void mention(Builder *builder, BezoarInstruction *instruction, PyObject *name)
{
    Mention mention = {instruction, builder_mangle(builder, name)};
    g_array_append_val(builder->draft->mentions, mention);
}

void builder_declare(Builder *builder, PyObject *name, NameUse use)
{
    add_use(builder->draft, builder_mangle(builder, name), use);
    if (use == NAME_NONLOCAL)
        mention(builder, NULL, name);
}

static BezoarVariable *add_variable(Builder *builder, BezoarScope *owner, PyObject *name, BezoarStorage storage)
{
    BezoarVariable *variable = ARENA_NEW(builder->arena, BezoarVariable, 1);
    *variable = (BezoarVariable){.name = name, .storage = storage, .owner = owner, .index = owner->variables->len};
    g_ptr_array_add(owner->variables, variable);
    return variable;
}

static BezoarStorage storage_in(const BezoarScope *owner, PyObject *name)
{
    if (PyUnicode_READ_CHAR(name, 0) == '.')
        return BEZOAR_LOCAL;
    if (owner->kind == BEZOAR_SCOPE_MODULE)
        return BEZOAR_GLOBAL;
    return owner->kind == BEZOAR_SCOPE_CLASS ? BEZOAR_NAMESPACE : BEZOAR_LOCAL;
}

static BezoarVariable *variable_in(Builder *builder, Draft *draft, PyObject *name)
{
    BezoarVariable *variable = g_hash_table_lookup(draft->variables, name);
    if (!variable) {
        variable = add_variable(builder, draft->scope, name, storage_in(draft->scope, name));
        g_hash_table_insert(draft->variables, name, variable);
    }
    return variable;
}

void builder_add_parameter(Builder *builder, PyObject *name)
{
    name = builder_mangle(builder, name);
    add_use(builder->draft, name, NAME_BOUND);
    variable_in(builder, builder->draft, name);
}

static BezoarVariable *class_cell(Builder *builder, Draft *draft, PyObject *name)
{
    if (!draft->class_cell)
        draft->class_cell = add_variable(builder, draft->scope, name, BEZOAR_LOCAL);
    return draft->class_cell;
}

// Scopes for annotations and type parameters see the names of the class around them, as no function does.
static bool sees_class(const Draft *user, const Draft *class)
{
    for (; user != class; user = user->outer)
        if (user->scope->kind != BEZOAR_SCOPE_GENERIC)
            return false;
    return true;
}

static BezoarVariable *resolve(Builder *builder, Draft *user, PyObject *name)
{
    Draft *module = g_ptr_array_index(builder->drafts, 0);
    for (Draft *draft = user; draft != module; draft = draft->outer) {
        if (draft->scope->kind == BEZOAR_SCOPE_CLASS && !sees_class(user, draft)) {
            if (PyUnicode_CompareWithASCIIString(name, "__class__") == 0)
                return class_cell(builder, draft, name);
            continue;
        }
        unsigned uses = uses_of(draft, name);
        if (uses & NAME_GLOBAL)
            return variable_in(builder, module, name);
        if (uses == NAME_BOUND)
            return variable_in(builder, draft, name);
    }
    return variable_in(builder, user->scope->kind == BEZOAR_SCOPE_CLASS ? user : module, name);
}

static void note_sharing(const BezoarScope *user, BezoarVariable *variable)
{
    for (; user != variable->owner; user = user->parent) {
        variable->captured = true;
        if (variable->storage == BEZOAR_LOCAL && !g_ptr_array_find(user->free, variable, NULL))
            g_ptr_array_add(user->free, variable);
    }
}

BezoarScope *builder_finish(Builder *builder)
{
    BezoarScope *module = builder_scope(builder);
    builder_close_scope(builder, BEZOAR_NO_REGISTER);
    for (guint i = 0; i < builder->drafts->len; i++) {
        Draft *draft = g_ptr_array_index(builder->drafts, i);
        for (guint j = 0; j < draft->mentions->len; j++) {
            Mention mention = g_array_index(draft->mentions, Mention, j);
            BezoarVariable *variable = resolve(builder, draft, mention.name);
            note_sharing(draft->scope, variable);
            if (mention.instruction)
                mention.instruction->variable = variable;
        }
    }
    g_ptr_array_unref(builder->drafts);
    return module;
}

GArray *operands_new(void)
{
    return g_array_new(false, false, sizeof(BezoarOperand));
}

void operands_add(GArray *operands, BezoarRegister source, BezoarPassing passing, PyObject *keyword)
{
    BezoarOperand operand = {source, passing, Py_XNewRef(keyword)};
    g_array_append_val(operands, operand);
}

static BezoarInstruction *append(Builder *builder, BezoarOpcode opcode, BezoarRange range, uint32_t count,
                                 const BezoarOperand *operands)
{
    BezoarInstruction *instruction = ARENA_NEW(builder->arena, BezoarInstruction, 1);
    *instruction = (BezoarInstruction){.opcode = opcode,
                                       .result = BEZOAR_NO_REGISTER,
                                       .range = range,
                                       .statement = builder->statement,
                                       .block = builder->block->block,
                                       .index = builder->block->instructions->len,
                                       .operand_count = count,
                                       .star = -1};
    if (count)
        instruction->operands = arena_copy(builder->arena, operands, count * sizeof *operands);
    g_ptr_array_add(builder->block->instructions, instruction);
    return instruction;
}

BezoarInstruction *emit_all(Builder *builder, BezoarOpcode opcode, BezoarRange range, const GArray *operands)
{
    return append(builder, opcode, range, operands->len, (const BezoarOperand *)(void *)operands->data);
}

BezoarInstruction *emit(Builder *builder, BezoarOpcode opcode, BezoarRange range, BezoarRegister a, BezoarRegister b,
                        BezoarRegister c)
{
    BezoarOperand operands[] = {{.source = a}, {.source = b}, {.source = c}};
    uint32_t count = 0;
    while (count < G_N_ELEMENTS(operands) && operands[count].source != BEZOAR_NO_REGISTER)
        count++;
    return append(builder, opcode, range, count, operands);
}

BezoarInstruction *emit_unary(Builder *builder, BezoarOpcode opcode, BezoarRange range, BezoarRegister a)
{
    return emit(builder, opcode, range, a, BEZOAR_NO_REGISTER, BEZOAR_NO_REGISTER);
}

BezoarInstruction *emit_bare(Builder *builder, BezoarOpcode opcode, BezoarRange range)
{
    return append(builder, opcode, range, 0, NULL);
}

BezoarRegister result_of(BezoarInstruction *instruction)
{
    GPtrArray *definitions = instruction->block->scope->definitions;
    instruction->result = (BezoarRegister)definitions->len;
    g_ptr_array_add(definitions, instruction);
    return instruction->result;
}

BezoarInstruction *with_constant(BezoarInstruction *instruction, PyObject *constant)
{
    instruction->constant = Py_NewRef(constant);
    return instruction;
}

BezoarInstruction *with_scope(BezoarInstruction *instruction, BezoarScope *scope)
{
    instruction->scope = scope;
    scope->site = instruction;
    return instruction;
}

BezoarRegister emit_constant(Builder *builder, BezoarRange range, PyObject *constant)
{
    return result_of(with_constant(emit_bare(builder, BEZOAR_CONSTANT, range), constant));
}

BezoarRegister emit_operator(Builder *builder, BezoarRange range, Operator operation, BezoarRegister a,
                             BezoarRegister b)
{
    BezoarInstruction *instruction = emit(builder, BEZOAR_OPERATOR, range, a, b, BEZOAR_NO_REGISTER);
    instruction->number = operation;
    return result_of(instruction);
}

BezoarRegister emit_element(Builder *builder, BezoarRange range, BezoarRegister tuple, uint32_t index)
{
    BezoarInstruction *instruction = emit_unary(builder, BEZOAR_ELEMENT, range, tuple);
    instruction->number = (int32_t)index;
    return result_of(instruction);
}

BezoarRegister emit_load(Builder *builder, BezoarRange range, PyObject *name)
{
    BezoarInstruction *load = emit_bare(builder, BEZOAR_LOAD, range);
    mention(builder, load, name);
    bool in_method = builder->class_name && builder_scope(builder)->kind != BEZOAR_SCOPE_CLASS;
    if (in_method && PyUnicode_CompareWithASCIIString(name, "super") == 0)
        mention(builder, NULL, builder_text("__class__"));
    return result_of(load);
}

void emit_binding(Builder *builder, BezoarOpcode opcode, BezoarRange range, PyObject *name, BezoarRegister value)
{
    builder_declare(builder, name, NAME_BOUND);
    mention(builder, emit_unary(builder, opcode, range, value), name);
}

void emit_outer_store(Builder *builder, BezoarRange range, PyObject *name, BezoarRegister value)
{
    Draft *owner = builder->draft;
    while (owner->scope->kind == BEZOAR_SCOPE_COMPREHENSION)
        owner = owner->outer;
    add_use(owner, builder_mangle(builder, name), NAME_BOUND);
    mention(builder, emit_unary(builder, BEZOAR_STORE, range, value), name);
}
