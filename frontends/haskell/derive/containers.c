// Functor, Foldable and Traversable. The elements of a container are the values of its type's last parameter.
// For each field that holds elements, a function is written that does the method's work on the field's type.
#include "frontends/haskell/derive/writer.h"

// Bounds the steps of a walk over types, since a few synonyms can stand for an exponentially large type.
enum { MOST_STEPS = 1000 * 1000 };
enum { MOST_DEPTH = 200 };

typedef enum { FMAP, FOLDR, FOLD_MAP, TRAVERSE } Method;

typedef struct {
    HsWriter *writer;
    Method method;
    const HsName *element;
    const HsEntity *constructor; // whose fields are being written
    Arena *arena;
    size_t steps;
    unsigned depth;
    char *obstacle;
} ContainerWalk;

static void obstruct(ContainerWalk *walk, const char *trouble)
{
    if (!walk->obstacle)
        walk->obstacle = g_strdup_printf("a field of '%s' %s", walk->constructor->name->text, trouble);
}

static bool descend(ContainerWalk *walk)
{
    if (++walk->steps > MOST_STEPS || walk->depth >= MOST_DEPTH)
        obstruct(walk, "has too large a type");
    walk->depth += !walk->obstacle;
    return !walk->obstacle;
}

static bool holds_elements(const ContainerWalk *walk, const HsTree *type)
{
    bool holds = type->kind == TREE_TYPE_VARIABLE && type->name == walk->element;
    for (uint32_t i = 0; i < type->count && !holds; i++)
        holds = holds_elements(walk, type->items[i]);
    return holds;
}

// `head` applied to further arguments, as one flat application.
static HsTree *applied(ContainerWalk *walk, HsTree *head, uint32_t count, HsTree *const *arguments)
{
    if (count == 0)
        return head;
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    if (head->kind != TREE_TYPE_APPLY)
        g_ptr_array_add(items, head);
    for (uint32_t i = 0; i < head->count; i++)
        g_ptr_array_add(items, head->items[i]);
    for (uint32_t i = 0; i < count; i++)
        g_ptr_array_add(items, arguments[i]);
    walk->steps += items->len;
    return hs_tree_new(walk->arena, TREE_TYPE_APPLY, head->span, items->len, (HsTree **)items->pdata);
}

// A copy of `type`, with the arguments of `use` in place of the `parameters` of its synonym.
static HsTree *substituted(ContainerWalk *walk, HsTree *type, const HsTree *parameters, const HsTree *use)
{
    for (uint32_t i = 1; type->kind == TREE_TYPE_VARIABLE && i < parameters->count; i++) {
        if (parameters->items[i]->name == type->name)
            return use->items[i];
    }
    if (type->kind != TREE_TYPE_APPLY || !descend(walk))
        return type;
    HsTree **items = ARENA_NEW(walk->arena, HsTree *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        items[i] = substituted(walk, type->items[i], parameters, use);
    walk->depth--;
    return applied(walk, items[0], type->count - 1, &items[1]);
}

// The type without synonyms that take arguments. Its size and depth are within the limits.
static HsTree *expanded(ContainerWalk *walk, HsTree *type)
{
    if (!descend(walk))
        return type;
    if (type->kind == TREE_TYPE_APPLY) {
        const HsEntity *head = type->items[0]->entity;
        const HsTree *synonym = head && head->kind == ENTITY_SYNONYM ? head->declaration : NULL;
        const HsTree *parameters = synonym ? hs_tree_last(synonym->items[0]) : NULL;
        if (synonym && parameters->count <= type->count) {
            HsTree *body = substituted(walk, hs_tree_last(synonym), parameters, type);
            type =
                expanded(walk, applied(walk, body, type->count - parameters->count, &type->items[parameters->count]));
        } else {
            type = hs_tree_new(walk->arena, TREE_TYPE_APPLY, type->span, type->count, type->items);
            for (uint32_t i = 1; i < type->count; i++)
                type->items[i] = expanded(walk, type->items[i]);
        }
    }
    walk->depth--;
    return type;
}

static void write_function(ContainerWalk *walk, const HsTree *type, bool is_argument);

// Writes the work on the field at `index`, which is called a1 for the index 0.
static void write_field(ContainerWalk *walk, HsTree *const *types, uint32_t index, bool is_argument)
{
    hs_write(walk->writer, " (");
    write_function(walk, types[index], is_argument);
    hs_write(walk->writer, " a%u", index + 1);
}

static void write_mapped(ContainerWalk *walk, const HsEntity *constructor, HsTree *const *types, bool is_argument)
{
    hs_write_name(walk->writer, constructor->name);
    for (uint32_t i = 0; i < hs_field_count(constructor); i++) {
        if (holds_elements(walk, types[i])) {
            write_field(walk, types, i, is_argument);
            hs_write(walk->writer, ")");
        } else {
            hs_write(walk->writer, " a%u", i + 1);
        }
    }
}

// `holders` are the indices of the fields that hold elements.
static void write_folded(ContainerWalk *walk, HsTree *const *types, const uint32_t *holders, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (walk->method == FOLD_MAP && i + 1 < count)
            hs_write(walk->writer, " (mappend");
        write_field(walk, types, holders[i], false);
        if (walk->method == FOLD_MAP)
            hs_write(walk->writer, ")");
    }
    hs_write(walk->writer, "%s", walk->method == FOLDR ? " z" : count == 0 ? "mempty" : "");
    hs_write_closers(walk->writer, walk->method == FOLDR || count == 0 ? count : count - 1);
}

// Writes `traverse` for one constructor. The parameters of its lambda shadow the fields that they replace.
static void write_traversed(ContainerWalk *walk, const HsEntity *constructor, HsTree *const *types,
                            const uint32_t *holders, uint32_t count)
{
    HsWriter *writer = walk->writer;
    hs_write(writer, count == 0 ? "pure (" : count == 1 ? "fmap (\\" : "liftA2 (\\");
    for (uint32_t i = 0; i < count; i++)
        hs_write(writer, "a%u %s", holders[i] + 1, i + 1 == count ? "-> " : "");
    hs_write_applied(writer, constructor, 'a');
    hs_write(writer, ")");
    for (uint32_t i = 0; i < count; i++) {
        hs_write(writer, "%s", i >= 2 ? " <*>" : "");
        write_field(walk, types, holders[i], false);
        hs_write(writer, ")");
    }
}

// Writes the work on a constructor or a tuple, whose fields are in scope and have these types.
static void write_product(ContainerWalk *walk, const HsEntity *constructor, HsTree *const *types, bool is_argument)
{
    g_autofree uint32_t *holders = g_new(uint32_t, hs_field_count(constructor));
    uint32_t count = 0;
    for (uint32_t i = 0; i < hs_field_count(constructor); i++) {
        if (holds_elements(walk, types[i]))
            holders[count++] = i;
    }
    if (walk->method == FMAP)
        write_mapped(walk, constructor, types, is_argument);
    else if (walk->method == TRAVERSE)
        write_traversed(walk, constructor, types, holders, count);
    else
        write_folded(walk, types, holders, count);
}

// Writes the function that does the method's work on `type`. `is_argument` is true to the left of an odd number of
// arrows, where `fmap` would have to work backwards.
static void write_function(ContainerWalk *walk, const HsTree *type, bool is_argument)
{
    static const char *const openers[] = {
        [FMAP] = "(fmap ", [FOLDR] = "(flip (foldr ", [FOLD_MAP] = "(foldMap ", [TRAVERSE] = "(traverse "};
    HsWriter *writer = walk->writer;
    const HsEntity *head = type->count > 0 ? type->items[0]->entity : NULL;
    if (!holds_elements(walk, type)) {
        hs_write(writer, "id");
    } else if (type->count == 0) {
        if (is_argument)
            obstruct(walk, "takes the last type parameter as a function's argument");
        hs_write(writer, "f");
    } else if (head == hs_base_type(writer->world, "->") && type->count == 3) {
        if (walk->method != FMAP)
            obstruct(walk, "has the last type parameter inside a function's type");
        hs_write(writer, "(\\g x -> ");
        write_function(walk, type->items[2], is_argument);
        hs_write(writer, " (g (");
        write_function(walk, type->items[1], !is_argument);
        hs_write(writer, " x)))");
    } else if (head && head->name->text[0] == '(' && hs_field_count(head->children[0]) == type->count - 1) {
        hs_write(writer, "(\\");
        hs_write_applied(writer, head->children[0], 'a');
        hs_write(writer, walk->method == FOLDR ? " z -> " : " -> ");
        write_product(walk, head->children[0], &type->items[1], is_argument);
        hs_write(writer, ")");
    } else {
        for (uint32_t i = 0; i + 1 < type->count; i++) {
            if (holds_elements(walk, type->items[i]))
                obstruct(walk, "uses the last type parameter other than as a type's last argument");
        }
        hs_write(writer, "%s", openers[walk->method]);
        write_function(walk, hs_tree_last(type), is_argument);
        hs_write_closers(writer, walk->method == FOLDR ? 2 : 1);
    }
}

static void write_equation(ContainerWalk *walk, const HsEntity *constructor)
{
    const HsTree *form = constructor->declaration;
    walk->constructor = constructor;
    HsTree **types = ARENA_NEW(walk->arena, HsTree *, form->count);
    for (uint32_t i = 0; i < form->count; i++) {
        HsTree *type = form->items[i]->items[0];
        types[i] = holds_elements(walk, type) ? expanded(walk, type) : type;
    }
    if (walk->obstacle)
        return;
    hs_write(walk->writer, "%s f %s", walk->writer->method, walk->method == FOLDR ? "z " : "");
    hs_write_applied(walk->writer, constructor, 'a');
    hs_write(walk->writer, " = ");
    write_product(walk, constructor, types, false);
    hs_write(walk->writer, "\n");
}

char *hs_write_container(HsWriter *writer)
{
    static const char *const methods[] = {
        [FMAP] = "fmap", [FOLDR] = "foldr", [FOLD_MAP] = "foldMap", [TRAVERSE] = "traverse"};
    const HsEntity *type = writer->type;
    const HsTree *head = hs_tree_last(type->declaration->items[0]);
    if (head->count < 2)
        return g_strdup_printf("'%s' has no type parameter", type->name->text);
    Method method = FMAP;
    while (method <= TRAVERSE && !hs_is_writing(writer, methods[method]))
        method++;
    if (method > TRAVERSE)
        return NULL;

    g_autoptr(Arena) arena = arena_new();
    ContainerWalk walk = {.writer = writer, .method = method, .element = hs_tree_last(head)->name, .arena = arena};
    for (uint32_t i = 0; i < type->count && !walk.obstacle; i++)
        write_equation(&walk, type->children[i]);
    if (type->count == 0) {
        static const char *const equations[] = {[FMAP] = "fmap _ a = _coerce a",
                                                [FOLDR] = "foldr _ z _ = z",
                                                [FOLD_MAP] = "foldMap _ _ = mempty",
                                                [TRAVERSE] = "traverse _ a = pure (_coerce a)"};
        hs_write(writer, "%s", equations[method]);
    }
    return walk.obstacle;
}
