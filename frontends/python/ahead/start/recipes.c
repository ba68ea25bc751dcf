#include "frontends/python/ahead/start/recipes.h"

#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/calls/catalog.h"

enum { LARGEST_RECIPE = 200 };

typedef enum {
    RECIPE_CONSTANT,
    RECIPE_RESULT,
    RECIPE_OPERATION,
    RECIPE_METHOD,
    RECIPE_TUPLE,
    RECIPE_LIST,
    RECIPE_DICT
} RecipeKind;

struct Recipe {
    RecipeKind kind;
    unsigned size; // of the whole tree
    union {
        PyObject *constant;
        Pending *pending;
        const BezoarInstruction *instruction;
    };
    size_t count;
    const Recipe *parts[];
};

typedef struct {
    Scout *scout;
    unsigned size;
    PyObject *containers[LARGEST_RECIPE]; // a recipe cannot say that two of its parts are one object
    unsigned container_count;
} RecipeWriter;

static Recipe *recipe_new(Scout *scout, RecipeKind kind, size_t count)
{
    size_t bytes = sizeof(Recipe) + count * sizeof(Recipe *);
    Recipe *recipe = arena_allocate(scout->forecast->arena, bytes);
    scout->bytes += bytes;
    recipe->kind = kind;
    recipe->size = 1;
    recipe->count = count;
    return recipe;
}

const Recipe *recipe_of_result(Scout *scout, Pending *pending)
{
    Recipe *recipe = recipe_new(scout, RECIPE_RESULT, 0);
    recipe->pending = pending;
    return recipe;
}

static const Recipe *write_value(RecipeWriter *writer, PyObject *value);

static Recipe *write_parts(RecipeWriter *writer, RecipeKind kind, PyObject *const *values, size_t count)
{
    if (writer->size + count > LARGEST_RECIPE)
        return NULL;
    Recipe *recipe = recipe_new(writer->scout, kind, count);
    for (size_t i = 0; i < count; i++) {
        if (!(recipe->parts[i] = write_value(writer, values[i])))
            return NULL;
        recipe->size += recipe->parts[i]->size;
    }
    return recipe;
}

static const Recipe *write_container(RecipeWriter *writer, PyObject *container)
{
    Scout *scout = writer->scout;
    container = overlay_identity(scout, container);
    for (unsigned i = 0; i < writer->container_count; i++)
        if (writer->containers[i] == container)
            return NULL;
    writer->containers[writer->container_count++] = container;
    PyObject *contents = overlay_contents(scout, container);
    if (is_unknown(contents) || PyObject_Length(contents) > LARGEST_RECIPE)
        return NULL;
    bool is_dict = PyDict_Check(contents);
    PyObject *items = scout_need(scout, is_dict ? PyDict_Items(contents) : PySequence_List(contents));
    return items
               ? write_parts(writer, is_dict ? RECIPE_DICT : RECIPE_LIST, PySequence_Fast_ITEMS(items), Py_SIZE(items))
               : NULL;
}

static const Recipe *write_value(RecipeWriter *writer, PyObject *value)
{
    Scout *scout = writer->scout;
    if (++writer->size > LARGEST_RECIPE)
        return NULL;
    if (is_unknown(value)) {
        const Unknown *unknown = (Unknown *)value;
        const Recipe *recipe = unknown->is_scalar || unknown->mutations == scout->mutations ? unknown->recipe : NULL;
        return recipe && (writer->size += recipe->size) <= LARGEST_RECIPE ? recipe : NULL;
    }
    if (PyTuple_CheckExact(value))
        return write_parts(writer, RECIPE_TUPLE, &PyTuple_GET_ITEM(value, 0), PyTuple_GET_SIZE(value));
    if (PyList_CheckExact(value) || PyDict_CheckExact(value))
        return write_container(writer, value);
    if (PyMethod_Check(value))
        return write_parts(writer, RECIPE_METHOD,
                           (PyObject *[]){PyMethod_GET_FUNCTION(value), PyMethod_GET_SELF(value)}, 2);
    PyObject *receiver = PyCFunction_Check(value) ? PyCFunction_GET_SELF(value) : NULL;
    bool is_steady = treatment_of(scout, value)->shape == SHAPE_VALUE &&
                     (!receiver || PyModule_Check(receiver) || treatment_of(scout, receiver)->shape == SHAPE_VALUE);
    if (!is_steady)
        return NULL;
    Recipe *recipe = recipe_new(scout, RECIPE_CONSTANT, 0);
    g_ptr_array_add(scout->forecast->kept, recipe->constant = Py_NewRef(value));
    return recipe;
}

void recipe_attach(Scout *scout, Unknown *result, const BezoarInstruction *instruction, PyObject *const *operands)
{
    if (!result->cause->awaited || scout->elsewhere)
        return;
    RecipeWriter writer;
    writer.scout = scout;
    writer.size = writer.container_count = 0;
    Recipe *recipe = write_parts(&writer, RECIPE_OPERATION, operands, instruction->operand_count);
    if (recipe)
        recipe->instruction = instruction;
    result->recipe = recipe;
}

static void subscribe(Scout *scout, Plan *plan, const Recipe *recipe)
{
    if (recipe->kind == RECIPE_RESULT) {
        struct Dependent *dependent = ARENA_NEW(scout->forecast->arena, struct Dependent, 1);
        *dependent = (struct Dependent){plan, recipe->pending->dependents};
        recipe->pending->dependents = dependent;
        plan->missing++;
    }
    for (size_t i = 0; i < recipe->count; i++)
        subscribe(scout, plan, recipe->parts[i]);
}

Pending *plan_make(Scout *scout, const Plan *plan, const Arguments *arguments)
{
    RecipeWriter writer;
    writer.scout = scout;
    writer.size = writer.container_count = 0;
    const Recipe *positional =
        arguments->more ? NULL : write_parts(&writer, RECIPE_TUPLE, arguments->items, arguments->count);
    const Recipe *keywords =
        positional ? write_value(&writer, arguments->keywords ? arguments->keywords : Py_None) : NULL;
    if (!keywords)
        return NULL;
    Plan *kept = arena_copy(scout->forecast->arena, plan, sizeof *plan);
    kept->arguments = positional;
    kept->keywords = keywords;
    subscribe(scout, kept, positional);
    subscribe(scout, kept, keywords);
    if (kept->missing == 0)
        return NULL;
    forecast_note_unstarted(scout->forecast, kept);
    g_ptr_array_add(scout->forecast->kept, Py_NewRef(kept->function));
    scout->steps_at_call = scout->steps;
    scout->blocked = 0;
    return &kept->result;
}

static PyObject *cook(Scout *scout, const Recipe *recipe)
{
    if (recipe->kind == RECIPE_CONSTANT || recipe->kind == RECIPE_RESULT)
        return recipe->kind == RECIPE_CONSTANT ? recipe->constant : recipe->pending->value;
    Arguments parts = {.items = ARENA_NEW(scout->arena, PyObject *, recipe->count + 1), .count = recipe->count};
    for (size_t i = 0; i < recipe->count; i++)
        if (!(parts.items[i] = cook(scout, recipe->parts[i])) || is_unknown(parts.items[i]))
            return NULL;
    if (recipe->kind == RECIPE_OPERATION)
        return perform(scout, recipe->instruction, parts.items);
    if (recipe->kind == RECIPE_METHOD)
        return scout_need(scout, PyMethod_New(parts.items[0], parts.items[1]));
    PyObject *tuple = arguments_tuple(scout, &parts);
    if (!tuple || recipe->kind == RECIPE_TUPLE)
        return tuple;
    return overlay_own(
        scout, PyObject_CallOneArg((PyObject *)(recipe->kind == RECIPE_LIST ? &PyList_Type : &PyDict_Type), tuple));
}

bool plan_carry_out(Scout *scout, Plan *plan)
{
    scout->elsewhere = 1;
    PyObject *arguments = cook(scout, plan->arguments);
    PyObject *keywords = arguments ? cook(scout, plan->keywords) : NULL;
    if (!keywords || scout_has_stopped(scout))
        return false;
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    Settling settling = settling_begin(scout, DEPTH_READS);
    settling.objects = objects;
    arguments = settle(&settling, arguments);
    keywords = settle(&settling, keywords);
    if (!arguments || !keywords || is_unknown(arguments) || is_unknown(keywords))
        return false;
    bool has_keywords = keywords != Py_None && PyDict_GET_SIZE(keywords) > 0;
    keywords = has_keywords ? keywords : NULL;
    // An earlier scan may have started it, from a result that has since gone to an equal call.
    PythonCall *found = python_call_find(scout->forecast->scope, plan->function, arguments, keywords);
    if (found) {
        forecast_track(scout->forecast, found)->scan = scout->forecast->scans;
        strand_watch(scout->forecast->scope->strand, &found->base);
    }
    if (!found && !catalog_admits(scout->forecast->scope, plan->function, arguments, keywords))
        return false;
    Early *early = found ? found->base.tag : forecast_start(scout, plan, arguments, keywords);
    if (early)
        early->pending = &plan->result;
    return early != NULL;
}
