#include "rules/store/postgres/link.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

#include "rules/store/address.h"

#define DEFAULT_TIMEOUT "5"

enum {
    MOST_PARAMETERS = 16,
    BYTES_A_SECOND = 4 << 20, // the server may be silent one second longer for each such amount that it is sent
    BYTEA = 17,               // this and the next two are the numbers of PostgreSQL's types
    BIGINT = 20,
    TEXT = 25,
};

struct Link {
    PGconn *connection;
    LinkState state;
    int patience;         // for how many seconds the server may be silent
    size_t bytes;         // of the parameters that the server has yet to answer for
    int transactions;     // how many it has yet to answer
    const char *last_sql; // the latest statement of this transaction, which the server need not parse again

    int count; // of the next statement's parameters
    Oid types[MOST_PARAMETERS];
    const char *values[MOST_PARAMETERS];
    int lengths[MOST_PARAMETERS], formats[MOST_PARAMETERS];
    int64_t integers[MOST_PARAMETERS];
};

// libpq's own message is not passed on, since it would quote the URL.
char *link_check_url(const char *url, GError **error)
{
    g_autofree char *name = address_name(url, error);
    if (!name || !libpq_load(error))
        return NULL;
    PQconninfoOption *options = libpq.conninfoParse(url, NULL);
    if (!options)
        return address_refuse("it has a stray character, or a parameter that libpq does not know", error);
    libpq.conninfoFree(options);
    return g_steal_pointer(&name);
}

static void set_reason(GError **error, ErrorCode code, const char *message)
{
    g_autofree char *line = g_strndup(message, strcspn(message, "\n"));
    g_set_error_literal(error, ATONCE_ERROR, (int)code, *line ? line : "the connection was lost");
}

static void ignore_notice(void *data G_GNUC_UNUSED, const char *message G_GNUC_UNUSED)
{
}

// Returns the connection's `connect_timeout` in seconds. For libpq, 0 means that there is none.
static int timeout_of(PGconn *connection)
{
    int64_t seconds = 0;
    PQconninfoOption *options = libpq.conninfo(connection);
    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        if (option->val && strcmp(option->keyword, "connect_timeout") == 0)
            seconds = g_ascii_strtoll(option->val, NULL, 10);
    }
    libpq.conninfoFree(options);
    return seconds > 0 ? (int)MIN(seconds, G_MAXINT / 2) : G_MAXINT / 2;
}

// libpq tells of every address that it has tried, such as both of `localhost`, and stops at a server that refuses us.
static const char *last_attempt_in(const char *message)
{
    const char *line_break = g_strrstr(message, "\nconnection to server ");
    return line_break ? line_break + 1 : message;
}

// libpq gives no code for a failure to connect, so a ping tells a server that refuses us from one that is away. The
// message is read first: a server that is full also answers a ping, and a silent one would cost a second timeout.
static bool is_refusal(const char *message, const char *const *names, const char *const *values)
{
    if (g_regex_match_simple("timeout expired|Connection refused|closed the connection|too many|connection slots|"
                             "the database system is",
                             message, G_REGEX_RAW, 0))
        return false;
    PGPing ping = libpq.pingParams(names, values, true);
    return ping == PQPING_OK || ping == PQPING_NO_ATTEMPT;
}

Link *link_open(const char *url, GError **error)
{
    // The URL overrides what comes before it. SQL_ASCII has the server pass texts on as they are.
    const char *names[] = {"connect_timeout", "fallback_application_name", "dbname", "client_encoding", NULL};
    const char *values[] = {g_getenv("PGCONNECT_TIMEOUT") ? NULL : DEFAULT_TIMEOUT, "atonce", url, "SQL_ASCII", NULL};
    g_autoptr(Link) link = g_new0(Link, 1);
    link->connection = libpq.connectdbParams(names, values, true);
    if (libpq.status(link->connection) != CONNECTION_OK || libpq.setnonblocking(link->connection, true) != 0 ||
        !libpq.enterPipelineMode(link->connection)) {
        const char *message = last_attempt_in(libpq.errorMessage(link->connection));
        set_reason(error, is_refusal(message, names, values) ? ERROR_USAGE : ERROR_SYSTEM, message);
        return NULL;
    }
    libpq.setNoticeProcessor(link->connection, ignore_notice, NULL);
    link->patience = timeout_of(link->connection);
    return g_steal_pointer(&link);
}

void link_close(Link *link)
{
    if (link)
        libpq.finish(link->connection);
    g_free(link);
}

int link_socket(const Link *link)
{
    return libpq.socket(link->connection);
}

void link_set_patience(Link *link, int seconds)
{
    link->patience = seconds;
}

static void add_parameter(Link *link, Oid type, const void *value, size_t length)
{
    int i = link->count++;
    link->types[i] = type;
    link->values[i] = value;
    link->lengths[i] = (int)length;
    link->formats[i] = 1;
    link->bytes += length;
}

void link_integer(Link *link, int64_t number)
{
    link->integers[link->count] = GINT64_TO_BE(number);
    add_parameter(link, BIGINT, &link->integers[link->count], sizeof number);
}

void link_bytes(Link *link, const void *bytes, size_t length)
{
    add_parameter(link, BYTEA, bytes ? bytes : "", length);
}

void link_text(Link *link, const char *text)
{
    add_parameter(link, TEXT, text, text ? strlen(text) : 0);
}

static bool is_lost(const Link *link)
{
    return link->state == LINK_BROKEN || link->state == LINK_SILENT;
}

void link_send(Link *link, const char *sql)
{
    int count = link->count;
    link->count = 0;
    if (is_lost(link))
        return;
    bool sent = sql == link->last_sql ? libpq.sendQueryPrepared(link->connection, "", count, link->values,
                                                                link->lengths, link->formats, 1)
                                      : libpq.sendQueryParams(link->connection, sql, count, link->types, link->values,
                                                              link->lengths, link->formats, 1);
    link->last_sql = sql;
    if (!sent)
        link->state = LINK_BROKEN;
}

void link_commit(Link *link)
{
    link->last_sql = NULL;
    link->transactions++;
    if (!is_lost(link) && !libpq.pipelineSync(link->connection))
        link->state = LINK_BROKEN;
}

// Sends what libpq still holds, and reads until it has a result.
static void wait_for_result(Link *link)
{
    int64_t patience = MIN((link->patience + (int64_t)(link->bytes / BYTES_A_SECOND)) * 1000, G_MAXINT);
    while (!is_lost(link) && libpq.isBusy(link->connection)) {
        int unsent = libpq.flush(link->connection);
        if (unsent == 0 && !libpq.isBusy(link->connection)) // sending reads too
            return;
        struct pollfd watched = {link_socket(link), POLLIN | (unsent ? POLLOUT : 0), 0};
        int ready = unsent < 0 || watched.fd < 0 ? -1 : (int)TEMP_FAILURE_RETRY(poll(&watched, 1, (int)patience));
        if (ready == 0)
            link->state = LINK_SILENT;
        else if (ready < 0 || !libpq.consumeInput(link->connection))
            link->state = LINK_BROKEN;
    }
}

static void note_failure(Link *link, const PGresult *result, GError **failure)
{
    const char *code = libpq.resultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = libpq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *severity = libpq.resultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    if (!code || g_strcmp0(severity, "ERROR") != 0)
        link->state = LINK_BROKEN;
    else
        link->state = g_str_equal(code, "42P01")   ? LINK_NO_TABLE
                      : g_str_equal(code, "40P01") ? LINK_DEADLOCK
                                                   : LINK_FAILED;
    if (!*failure)
        set_reason(failure, ERROR_SYSTEM, message ? message : libpq.resultErrorMessage(result));
}

GPtrArray *link_receive(Link *link, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)libpq.clear);
    GError *failure = NULL;
    link->state = is_lost(link) ? link->state : LINK_FINE;
    for (int nothings = 0; wait_for_result(link), !is_lost(link);) {
        PGresult *result = libpq.getResult(link->connection);
        nothings = result ? 0 : nothings + 1; // one NULL ends each statement's results
        if (nothings > 1)
            link->state = LINK_BROKEN;
        ExecStatusType status = result ? libpq.resultStatus(result) : PGRES_COMMAND_OK;
        if (status == PGRES_FATAL_ERROR)
            note_failure(link, result, &failure);
        if (status == PGRES_TUPLES_OK)
            g_ptr_array_add(results, result);
        else
            libpq.clear(result);
        if (status == PGRES_PIPELINE_SYNC)
            break;
    }
    if (--link->transactions == 0)
        link->bytes = 0;
    if (link->state == LINK_FINE)
        return g_steal_pointer(&results);
    if (failure)
        g_propagate_error(error, failure);
    else if (link->state == LINK_SILENT)
        g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "the server has been silent for %d s", link->patience);
    else
        set_reason(error, ERROR_SYSTEM, libpq.errorMessage(link->connection));
    return NULL;
}

LinkState link_state(const Link *link)
{
    return link->state;
}

int64_t result_integer(const PGresult *result, int row, int column)
{
    int64_t number = 0;
    if (libpq.getlength(result, row, column) == sizeof number)
        memcpy(&number, libpq.getvalue(result, row, column), sizeof number);
    return GINT64_FROM_BE(number);
}

GBytes *result_bytes(const PGresult *result, int row, int column)
{
    return g_bytes_new(libpq.getvalue(result, row, column), libpq.getlength(result, row, column));
}
