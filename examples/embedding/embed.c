// Embeds atonce, and gives its programs one external call. The eight calls below are independent, so they run at once.
//
// Try, after `meson install`:
//   cc examples/embedding/embed.c $(pkg-config --cflags --libs atonce) -o embed && ./embed
#include <atonce.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char program[] = "fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)\n"
                              "line n = shout (\"fib \" ++ show n ++ \" is \" ++ show (fib n))\n"
                              "main = mapM_ (putStrLn . line) [10, 20 .. 80]\n";

// Stands for a slow service.
static int shout(void *data, const char *const *arguments, char **result)
{
    (void)data;
    sleep(1);
    *result = strdup(arguments[0]);
    for (char *letter = *result; letter && *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return *result == NULL;
}

int main(void)
{
    Atonce *engine = atonce_new();
    AtonceStatus status = atonce_set(engine, "strategy", "memo");
    if (status == ATONCE_DONE)
        status = atonce_define(engine, "shout", 1, ATONCE_UNORDERED, 8, shout, NULL);
    if (status == ATONCE_DONE)
        status = atonce_load(engine, "example.hs", program);
    if (status == ATONCE_DONE)
        status = atonce_run(engine, NULL, NULL);

    if (status == ATONCE_DONE)
        printf("%s%" PRIu64 " calls\n", atonce_output(engine), atonce_counter(engine, "calls"));
    else
        fprintf(stderr, "%s\n", atonce_message(engine));
    atonce_free(engine);
    return (int)status;
}
