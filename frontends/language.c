#include "frontends/language.h"

#include <string.h>

const Language *language_of_path(const char *path)
{
    static const Language *const languages[] = {&haskell_language, &rec_language, &prolog_language};
    const char *extension = strrchr(path, '.');
    if (extension && g_ascii_strcasecmp(extension, ".lhs") == 0)
        return &haskell_language;
    for (size_t i = 0; extension && i < G_N_ELEMENTS(languages); i++) {
        if (g_ascii_strcasecmp(extension, languages[i]->extension) == 0)
            return languages[i];
    }
    return NULL;
}

Source *expression_source(const char *text, GError **error)
{
    return source_new("<expression>", text, strlen(text), error);
}

Function *module_entry(Module *module, const char *expression, GError **error)
{
    Source *source = expression ? expression_source(expression, error) : NULL;
    return expression && !source ? NULL : module->language->entry(module, source, error);
}
