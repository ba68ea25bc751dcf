#include "frontends/haskell/types/deriving.h"

#include "frontends/haskell/derive/derive.h"
#include "frontends/haskell/types/predicates.h"
#include "frontends/haskell/types/print.h"
#include "frontends/haskell/types/written.h"

static void need(GArray *needs, HsEntity *class, HsType *type)
{
    HsPredicate predicate = {class, type};
    g_array_append_val(needs, predicate);
}

static bool occurs(HsTypes *types, HsType *variable, HsType *type)
{
    return g_ptr_array_find(hs_type_leaves(types, type), variable, NULL);
}

// Functor, Foldable and Traversable handle tuples and functions directly. Any other type around the elements needs an
// instance of its own.
static void need_to_reach(HsChecker *checker, HsEntity *class, HsType *variable, HsType *type, GArray *needs)
{
    type = hs_type_expand(type);
    if (type->tag != TYPE_APPLY || !occurs(&checker->types, variable, type) || hs_failed(checker))
        return;
    const HsEntity *head = hs_type_entity(type);
    if (head && (head == checker->types.arrow->entity || head->name->text[0] == '('))
        need_to_reach(checker, class, variable, type->left, needs);
    else
        need(needs, class, type->left);
    need_to_reach(checker, class, variable, type->right, needs);
}

// The type inside a newtype, without the parameters that the instance leaves out; or NULL if they are not its last.
static HsType *inner_type(HsChecker *checker, const HsScheme *data, uint32_t kept, HsEntity *constructor)
{
    HsTypes *types = &checker->types;
    HsType *type = NULL;
    HsType *result = NULL;
    if (!hs_type_is_function(types, hs_scheme_of(checker, constructor)->type, &type, &result))
        return NULL;
    for (uint32_t i = data->variable_count; i-- > kept; type = type->left) {
        type = hs_type_expand(type);
        if (type->tag != TYPE_APPLY || hs_type_expand(type->right) != data->variables[i] ||
            occurs(types, data->variables[i], type->left))
            return NULL;
    }
    return type;
}

static bool is_plain(const HsEntity *class)
{
    return HS_IS_ONE_OF(class, "Eq", "Ord", "Show", "Read", "Bounded", "Ix");
}

static bool may_take_over(const HsInstance *instance)
{
    return instance->derived->declaration->kind == TREE_NEWTYPE && !is_plain(instance->class) &&
           !HS_IS_ONE_OF(instance->class, "Traversable");
}

// Fails unless the methods can be written for the instance.
static void check_derivable(HsChecker *checker, const HsInstance *instance)
{
    HsContext *context = checker->context;
    const char *class = instance->class->name->text;
    g_autofree char *constructs =
        g_strdup_printf("derived instances of %s for a %s", class,
                        instance->derived->declaration->kind == TREE_NEWTYPE ? "newtype" : "data type");

    if (hs_is_functor_like(instance->class)) {
        HsExtension extension = g_str_equal(class, "Functor")    ? HS_DERIVE_FUNCTOR
                                : g_str_equal(class, "Foldable") ? HS_DERIVE_FOLDABLE
                                                                 : HS_DERIVE_TRAVERSABLE;
        hs_need_extension(context, instance->unit->extensions, extension, instance->span, constructs);
    }
    g_autofree char *obstacle = hs_derive_obstacle(checker->world, instance);
    if (obstacle && may_take_over(instance) && !hs_is_functor_like(instance->class)) {
        hs_need_extension(context, instance->unit->extensions, HS_GENERALIZED_NEWTYPE_DERIVING, instance->span,
                          constructs);
        g_free(obstacle);
        obstacle = g_strdup("the type inside it must end with its last parameters");
    }
    if (obstacle)
        hs_fail(context, instance->span, "%s cannot be derived for %s: %s", class, instance->derived->name->text,
                obstacle);
}

void hs_derived_needs(HsChecker *checker, HsInstanceTyping *typing, GArray *needs)
{
    HsTypes *types = &checker->types;
    const HsInstance *instance = typing->instance;
    HsEntity *derived = instance->derived;
    const HsScheme *data = hs_scheme_of(checker, derived);
    if (hs_failed(checker))
        return;

    // A head that is written out has variables of its own, in place of the type's first parameters.
    g_autofree HsType **arguments = g_memdup2(data->variables, data->variable_count * sizeof(HsType *));
    uint32_t kept = 0;
    HsPredicate head = {typing->class, typing->scheme.type};
    for (const HsType *type = hs_subject(head); type->tag == TYPE_APPLY; type = type->left)
        kept++;
    const HsType *rest = hs_subject(head);
    for (uint32_t i = kept; i-- > 0; rest = rest->left)
        arguments[i] = rest->right;

    HsDetour detour = hs_begin_detour(checker, instance->unit);
    HsType *inner = NULL;
    if (may_take_over(instance) && hs_unit_has(instance->unit, HS_GENERALIZED_NEWTYPE_DERIVING))
        inner = inner_type(checker, data, kept, derived->children[0]);
    if (inner) {
        typing->representation = hs_substitute(types, data, arguments, inner);
        need(needs, typing->class, hs_with_subject(types, head, typing->representation).type);
    } else if (!hs_is_trusted(checker)) {
        check_derivable(checker, instance);
    }
    for (uint32_t i = 0; !inner && i < derived->count && !hs_failed(checker); i++) {
        HsType *type = hs_scheme_of(checker, derived->children[i])->type;
        for (HsType *field; hs_type_is_function(types, type, &field, &type);) {
            hs_refuel(types, instance->span);
            field = hs_substitute(types, data, arguments, field);
            if (kept == data->variable_count)
                need(needs, typing->class, field);
            else
                need_to_reach(checker, typing->class, data->variables[kept], field, needs);
        }
    }
    hs_end_detour(checker, detour);
}

// Contexts start empty and grow until nothing changes. When one grows, the instances that used it are done again.
typedef struct {
    HsChecker *checker;
    GHashTable *users; // for each instance whose context is being inferred, the set of those that used it
    GQueue queue;
    GHashTable *queued;
} Inference;

static void enqueue(Inference *inference, HsInstanceTyping *typing)
{
    if (g_hash_table_add(inference->queued, typing))
        g_queue_push_tail(&inference->queue, typing);
}

static GHashTable *users_of(Inference *inference, HsInstanceTyping *typing)
{
    GHashTable *users = g_hash_table_lookup(inference->users, typing);
    if (!users) {
        users = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(inference->users, typing, users);
        enqueue(inference, typing);
    }
    return users;
}

// Whether a predicate on this type may stay in a derived context. The type must be a variable, perhaps applied to
// distinct variables.
static bool suits_context(HsTypes *types, HsType *type)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    for (;; type = type->left) {
        type = hs_type_expand(type);
        HsType *part = type->tag == TYPE_APPLY ? hs_type_expand(type->right) : type;
        if (part->tag != TYPE_VARIABLE || g_ptr_array_find(seen, part, NULL) || !hs_spend(types, 0))
            return false;
        if (part == type)
            return true;
        g_ptr_array_add(seen, part);
    }
}

static void add_to_context(HsChecker *checker, HsScheme *scheme, HsPredicate predicate)
{
    uint32_t count = scheme->predicate_count;
    for (uint32_t i = 0; i < count; i++)
        if (scheme->predicates[i].class == predicate.class &&
            hs_compare(&checker->types, scheme->predicates[i].type, predicate.type) == HS_SAME)
            return;
    if (!hs_check_width(checker->context, checker->types.at, count / 2, "constraints"))
        return;
    HsPredicate *predicates = ARENA_NEW(checker->context->arena, HsPredicate, count + 1);
    for (uint32_t i = 0; i < count; i++)
        predicates[i] = scheme->predicates[i];
    predicates[count] = predicate;
    scheme->predicates = predicates;
    scheme->predicate_count++;
}

// What neither an instance nor the context can give is left out, and is reported when the instance is checked.
static void reduce(Inference *inference, HsInstanceTyping *typing, HsPredicate predicate, unsigned depth)
{
    HsChecker *checker = inference->checker;
    if (!hs_spend(&checker->types, 2 * depth))
        return;
    HsLookup lookup = hs_find_instance(checker, predicate);
    if (lookup.likeness != HS_SAME) {
        if (suits_context(&checker->types, hs_subject(predicate)))
            add_to_context(checker, &typing->scheme, predicate);
        return;
    }
    if (!lookup.chosen->has_context)
        g_hash_table_add(users_of(inference, lookup.chosen), typing);
    HsScheme scheme = lookup.chosen->scheme;
    for (uint32_t i = 0; i < scheme.predicate_count; i++) {
        HsType *type = hs_substitute(&checker->types, &scheme, lookup.arguments, scheme.predicates[i].type);
        reduce(inference, typing, (HsPredicate){scheme.predicates[i].class, type}, depth + 1);
    }
}

static void extend_context(Inference *inference, HsInstanceTyping *typing)
{
    HsChecker *checker = inference->checker;
    g_autoptr(GArray) needs = g_array_new(false, false, sizeof(HsPredicate));
    hs_derived_needs(checker, typing, needs);
    const HsScheme *class = hs_scheme_of(checker, typing->class);
    HsClassArguments arguments = hs_class_arguments((HsPredicate){typing->class, typing->scheme.type});
    for (uint32_t i = 0; i < class->predicate_count; i++)
        need(needs, class->predicates[i].class,
             hs_substitute(&checker->types, class, arguments.items, class->predicates[i].type));

    uint32_t before = typing->scheme.predicate_count;
    for (guint i = 0; i < needs->len; i++) {
        hs_refuel(&checker->types, typing->instance->span);
        reduce(inference, typing, g_array_index(needs, HsPredicate, i), 0);
    }
    if (typing->scheme.predicate_count == before)
        return;
    GHashTableIter users;
    g_hash_table_iter_init(&users, users_of(inference, typing));
    for (gpointer user; g_hash_table_iter_next(&users, &user, NULL);)
        enqueue(inference, user);
}

void hs_infer_context(HsChecker *checker, HsInstanceTyping *typing)
{
    if (typing->has_context)
        return;
    g_autoptr(GHashTable) users = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) queued = g_hash_table_new(NULL, NULL);
    Inference inference = {checker, users, G_QUEUE_INIT, queued};
    Span at = checker->types.at;
    users_of(&inference, typing);
    while ((typing = g_queue_pop_head(&inference.queue))) {
        g_hash_table_remove(queued, typing);
        extend_context(&inference, typing);
    }
    checker->types.at = at;

    GHashTableIter all;
    g_hash_table_iter_init(&all, users);
    for (gpointer each; g_hash_table_iter_next(&all, &each, NULL);)
        ((HsInstanceTyping *)each)->has_context = !hs_failed(checker);
}
