#include "frontends/cli/completion.h"

#include <stdio.h>
#include <string.h>

#include "frontends/cli/command.h"

// The words that may follow an option, with spaces between them; none where it takes a file or free text.
static char *values_of(const GOptionEntry *entry)
{
#define X(name, text, summary) text " "
    if (strcmp(entry->long_name, "strategy") == 0)
        return g_strdup(STRATEGIES(X));
#undef X
    return g_strdelimit(g_strdup(strchr(entry->arg_description, '|') ? entry->arg_description : ""), "|", ' ');
}

static void print_cases(const Command *command)
{
    g_autoptr(GArray) entries = command_entries(command);
    g_autoptr(GString) names = g_string_new("--help");
    for (unsigned i = 0; i < entries->len; i++) {
        const GOptionEntry *entry = &g_array_index(entries, GOptionEntry, i);
        g_string_append_printf(names, " --%s", entry->long_name);
        g_autofree char *values = entry->arg_description ? values_of(entry) : NULL;
        if (!values || !*values)
            continue;
        printf("    \"%s --%s \"*", command->name, entry->long_name);
        if (entry->short_name)
            printf(" | \"%s -%c \"*", command->name, entry->short_name);
        printf(") words='%s' ;;\n", values);
    }
    printf("    \"%s \"*\" -\"*) words='%s' ;;\n", command->name, names->str);
}

void completion_print(void)
{
    puts("# bash completion for atonce\n"
         "_atonce() {\n"
         "    local words=\n"
         "    case \"${COMP_WORDS[1]} $3 $2\" in");
    for (const Command *const *command = command_table; *command; command++)
        print_cases(*command);
    printf("    esac\n    ((COMP_CWORD > 1)) || words='--help --version");
    for (const Command *const *command = command_table; *command; command++)
        printf(" %s", (*command)->name);
    puts("'\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
         "}\n"
         "complete -o default -F _atonce atonce");
}
