#include "frontends/cli/completion.h"

#include <stdio.h>
#include <string.h>

#include "frontends/cli/command.h"

// Returns the choices in an option's placeholder, with spaces between them: "a b" for "a|b", and "" if it has none.
static char *choices_in(const char *placeholder)
{
    char *first = g_strndup(placeholder, strcspn(placeholder, " "));
    if (!strchr(first, '|'))
        first[0] = '\0';
    return g_strdelimit(first, "|", ' ');
}

// The words that may follow an option, with spaces between them; none where it takes a file or free text.
static char *values_of(const GOptionEntry *entry)
{
#define X(name, text, summary) text " "
    if (strcmp(entry->long_name, "strategy") == 0)
        return g_strdup(STRATEGIES(X));
#undef X
    const Option *shared = option_find(entry->long_name); // a command's own --schedule takes a list of the same names
    return choices_in(shared && shared->kind == TAKES_CHOICE ? shared->placeholder : entry->arg_description);
}

// Prints the command's patterns, against which the script matches "COMMAND PREVIOUS CURRENT".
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
    g_autofree char *actions = choices_in(command->operands);
    if (*actions)
        printf("    \"%s %s \"*) words='%s' ;;\n", command->name, command->name, actions);
}

void completion_print(void)
{
    puts("# bash completion for atonce\n"
         "_atonce() {\n"
         "    local words= previous=$3\n"
         "    [[ $3 != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case \"${COMP_WORDS[1]} $previous $2\" in");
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
