// What a server sends, as a header, a refusal and a completion: a message is UTF-8 and never shows the key.
#include <string.h>

#include "externals/model.h"
#include "tests/fuzz/fuzz.h"

#define KEY "sk-0123456789"

static Reply *reply_with(const char *bytes, size_t length)
{
    Reply *reply = reply_new();
    reply->status = 200;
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
    g_assert(request);

    Reply *refusal = reply_with(bytes, length);
    refusal->status = 429;
    reply_fail_as_stated(refusal, request);
    check_and_free(refusal);

    Reply *completion = reply_with(bytes, length);
    bool is_cut = false;
    g_autoptr(GString) answer = model_chat_answer(request, completion, &is_cut);
    g_assert(!answer == (completion->fault != FAULT_NONE));
    check_and_free(completion);
}
