// atonce store
#include <inttypes.h>

#include "frontends/cli/command.h"
#include "frontends/cli/figures.h"
#include "frontends/cli/table.h"
#include "rules/store/upkeep.h"

#define KINDS "pure|unordered|rules"

enum { SECONDS_A_DAY = 24 * 3600 };

static struct {
    char *function, *kind, *days;
    gboolean stale, all, dry_run;
} given;

static const GOptionEntry entries[] = {
    {"stale", 0, 0, G_OPTION_ARG_NONE, &given.stale, "prune what a function's earlier code left (the default)", NULL},
    {"function", 0, 0, G_OPTION_ARG_FILENAME, &given.function, "prune this function's entries; * matches anything",
     "NAME"},
    {"kind", 0, 0, G_OPTION_ARG_FILENAME, &given.kind, "prune the entries of this kind", KINDS},
    {"older-than", 0, 0, G_OPTION_ARG_FILENAME, &given.days, "prune what has not been used for so long", "DAYS"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &given.all, "prune everything", NULL},
    {"dry-run", 0, 0, G_OPTION_ARG_NONE, &given.dry_run, "only count what would be pruned", NULL},
    {0},
};

static bool selection_given(void)
{
    return given.stale || given.function || given.kind || given.days || given.all;
}

static const char *entries_word(uint64_t count)
{
    return count == 1 ? "entry" : "entries";
}

static void add_row(Table *table, const StoreGroup *group)
{
    g_autoptr(GDateTime) used = g_date_time_new_from_unix_local(group->used);
    table_cell(table, STYLE_PLAIN, g_strdup(group->function));
    table_cell(table, STYLE_PLAIN, g_strdup(group->kind));
    table_cell(table, STYLE_PLAIN, figure_count(group->entries));
    table_cell(table, STYLE_PLAIN, figure_count(group->stale));
    table_cell(table, STYLE_PLAIN, g_format_size(group->bytes));
    table_cell(table, STYLE_PLAIN, used ? g_date_time_format(used, "%F %R") : g_strdup("?"));
}

static void show_notice(Store *store)
{
    g_autofree char *notice = store ? store_take_notice(store) : NULL;
    if (notice)
        fprintf(stderr, "atonce: %s\n", notice);
}

static bool show_info(const char *path, GError **error)
{
    g_autoptr(Store) store = store_open(path, STORE_EXISTING, error);
    g_autoptr(GArray) groups = store ? store_groups(store, error) : NULL;
    show_notice(store);
    if (!groups)
        return false;

    g_autoptr(Table) table = table_new();
    table_column(table, "function", ALIGN_LEFT);
    table_column(table, "kind", ALIGN_LEFT);
    table_column(table, "entries", ALIGN_RIGHT);
    table_column(table, "stale", ALIGN_RIGHT);
    table_column(table, "size", ALIGN_RIGHT);
    table_column(table, "last used", ALIGN_LEFT);
    uint64_t total = 0;
    for (unsigned i = 0; i < groups->len; i++) {
        add_row(table, &g_array_index(groups, StoreGroup, i));
        total += g_array_index(groups, StoreGroup, i).entries;
    }
    printf("%s: format version %d, %" PRIu64 " %s\n", store_name(store), store_version(store), total,
           entries_word(total));
    if (total > 0)
        table_print(table);
    return true;
}

static bool read_selection(StoreSelection *selection, GError **error)
{
    unsigned kind = 0;
    uint64_t days = 0;
    if ((given.kind && !option_read_choice("kind", given.kind, KINDS, &kind, error)) ||
        (given.days && !option_read_count("older-than", given.days, &days, error)))
        return false;
    int64_t now = g_get_real_time() / G_USEC_PER_SEC;
    *selection = (StoreSelection){
        .function = given.function,
        .kind = given.kind,
        .used_before = given.days ? now + 1 - (int64_t)MIN(days, (uint64_t)now / SECONDS_A_DAY) * SECONDS_A_DAY : 0,
        .stale = given.stale || !selection_given(),
    };
    return true;
}

static bool prune(const char *path, GError **error)
{
    StoreSelection selection;
    if (!read_selection(&selection, error))
        return false;
    uint64_t count = 0;
    g_autoptr(Store) store = store_open(path, STORE_EXISTING, error);
    bool pruned = store && store_prune(store, &selection, given.dry_run, &count, error);
    show_notice(store);
    if (!pruned)
        return false;
    printf("%s %" PRIu64 " %s%s\n", given.dry_run ? "would remove" : "removed", count, selection.stale ? "stale " : "",
           entries_word(count));
    return true;
}

static bool copy(const char *source, const char *destination, GError **error)
{
    g_autoptr(Store) from = store_open(source, STORE_EXISTING, error);
    g_autoptr(Store) to = from ? store_open(destination, STORE_DESTINATION, error) : NULL;
    StoreCopy counts;
    bool copied = to && store_copy(from, to, &counts, error);
    show_notice(from);
    show_notice(to);
    if (!copied)
        return false;
    printf("copied %" PRIu64 " %s\n", counts.copied, entries_word(counts.copied));
    if (counts.damaged > 0)
        fprintf(stderr, "atonce: left out %" PRIu64 " damaged %s\n", counts.damaged, entries_word(counts.damaged));
    return true;
}

static bool run(Options *options, GError **error)
{
    const char *action = options->operands[0], *first = options->operands[1], *second = options->operands[2];
    bool copies = g_str_equal(action, "copy"), prunes = g_str_equal(action, "prune");
    if (!copies && !prunes && !g_str_equal(action, "info")) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "store takes info, prune or copy and then a store, not '%s'",
                    action);
        return false;
    }
    if (copies != (second != NULL))
        return command_refuse(copies ? "store copy needs FROM and TO" : "only 'store copy' takes two stores", error);
    if (!prunes && (selection_given() || given.dry_run))
        return command_refuse("these options are for 'atonce store prune'", error);
    return copies ? copy(first, second, error) : prunes ? prune(first, error) : show_info(first, error);
}

const Command store_command = {
    .name = "store",
    .operands = "info|prune|copy STORE [TO]",
    .summary = "Look into a store, trim it or copy it",
    .details = "A store is a file or a postgresql:// URL. An entry is stale if its function, or\n"
               "a helper that it ran, has since been used with other code. prune removes the\n"
               "entries that meet every option. copy adds all entries to the store TO.",
    .examples = "atonce store info answers.db\n"
                "atonce store prune answers.db --function llm --older-than 30\n"
                "atonce store copy answers.db postgresql://db.example.com/answers",
    .fewest = 2,
    .most = 3,
    .entries = entries,
    .run = run,
};
