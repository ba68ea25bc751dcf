// What a server sends, as a header, a refusal and a completion: a message is UTF-8 and never shows the key.
#include <string.h>

#include "externals/libcurl.h"
#include "externals/model.h"
#include "tests/fuzz/fuzz.h"

#define KEY "sk-0123456789"

static Reply *reply_with(const char *bytes, size_t length)
{
    Reply *reply = reply_new();
    reply_add_head_line(reply, bytes, length);
    g_string_append_len(reply->body, bytes, (gssize)length);
    return reply;
}

static void check_and_free(Reply *reply)
{
    g_assert(!reply->message || (g_utf8_validate(reply->message, -1, NULL) && !strstr(reply->message, KEY)));
    reply_free(reply);
}

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(GBytes) body = g_bytes_new_static("{}", 2);
    g_autoptr(Request) request = model_request("http://127.0.0.1", KEY, "/chat/completions", body, NULL);
    bool loaded = libcurl_load(NULL); // for its reader of dates; nothing is sent
    g_assert(request && loaded);

    Reply *refusal = reply_with(bytes, length);
    reply_fail_by_status(refusal, request);
    check_and_free(refusal);

    Reply *completion = reply_with(bytes, length);
    g_autofree char *answer = model_chat_answer(request, completion);
    g_assert(answer ? g_utf8_validate(answer, -1, NULL) : completion->fault == FAULT_CONTENT);
    check_and_free(completion);
}
