#include "rules/store/address.h"

#include <string.h>

// How the name of a parameter that holds a password ends, such as `sslpassword`.
#define PASSWORD_NAME "(password|passwd|pwd|secret|_key)\\s*"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

// USER:PASSWORD@HOST/DATABASE is also a valid path, so it counts only if there is no such folder.
static bool lacks_scheme(const char *place)
{
    if (!matches("^[^/:@]+:[^/]*@[^/]+/", place))
        return false;
    g_autofree char *folder = g_strndup(place, strcspn(place, "/"));
    return !g_file_test(folder, G_FILE_TEST_IS_DIR);
}

bool address_is_for_server(const char *place)
{
    static const char url_or_password[] =
        "^[\\s\"']*([a-z][a-z0-9+.:-]*://|postgres[a-z0-9+]*:(/|.*@))|(^|[\\s?&])password\\s*=";
    return strpbrk(place, ":=") && (matches(url_or_password, place) || lacks_scheme(place));
}

void *address_refuse(const char *why, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                "the store's URL is malformed: %s; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, "
                "with %%40 for @, %%2F for /, %%26 for & and %%25 for %% inside a part",
                why);
    return NULL;
}

// A text that cannot be decoded counts as matching.
static bool matches_decoded(const char *pattern, const char *text)
{
    g_autofree char *decoded = g_uri_unescape_string(text, NULL);
    return !decoded || matches(pattern, decoded);
}

static void append_query(GString *name, const char *query)
{
    g_auto(GStrv) parameters = g_strsplit(query, "&", -1);
    char separator = '?';
    for (char **parameter = parameters; *parameter; parameter++) {
        if (**parameter && !matches_decoded("^[^=]*" PASSWORD_NAME "=", *parameter)) {
            g_string_append_printf(name, "%c%s", separator, *parameter);
            separator = '&';
        }
    }
}

// The URL is divided as libpq does it: the user's part ends at the first @ that comes before any /.
char *address_name(const char *url, GError **error)
{
    if (!g_str_has_prefix(url, "postgresql://") && !g_str_has_prefix(url, "postgres://"))
        return address_refuse("it does not begin with postgresql:// or postgres://", error);
    const char *user = strstr(url, "//") + 2, *at = user + strcspn(user, "@/");
    const char *host = *at == '@' ? at + 1 : user, *query = host + strcspn(host, "?");
    g_autofree char *credentials = g_strndup(user, host - user);
    g_autofree char *hosts = g_strndup(host, strcspn(host, "/?"));
    if (memchr(host, '@', query - host) || matches("\\?.*=", credentials))
        return address_refuse("it is not clear which @ ends the password", error);
    if (!matches("^((\\[[^]]*\\]|[^:,]*)(:[0-9]{0,5})?(,|$))*$", hosts))
        return address_refuse("its port is not a number", error);

    g_autoptr(GString) name = g_string_new_len(url, user - url);
    if (host != user)
        g_string_append_c(g_string_append_len(name, user, (gssize)strcspn(user, ":@")), '@');
    g_string_append_len(name, host, query - host);
    if (*query)
        append_query(name, query + 1);
    if (matches_decoded(PASSWORD_NAME "=", name->str))
        return address_refuse("it has a stray % or a misplaced password", error);
    return g_strdup(name->str);
}

void address_conceal(GString *message, const char *word)
{
    const char *place = word[0] == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
    if (address_is_for_server(place)) {
        g_autofree char *name = address_name(place, NULL);
        g_string_replace(message, place, name ? name : "[hidden]", 0);
    }
}
