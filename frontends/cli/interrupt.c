#include "frontends/cli/interrupt.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 200 };

static volatile sig_atomic_t requested;

static void note_request(int number)
{
    requested = number;
}

void interrupt_catch(void)
{
    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    if (requested || action.sa_handler == SIG_IGN) // a shell leaves it ignored for a job in the background
        return;
    action = (struct sigaction){.sa_handler = note_request, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
}

void interrupt_forget(void)
{
    requested = 0;
}

bool interrupt_check(GError **error)
{
    if (requested)
        g_set_error_literal(error, ATONCE_ERROR, ERROR_INTERRUPTED, "interrupted");
    return !requested;
}

bool interrupt_wait_for_input(GError **error)
{
    while (!requested && poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0)
        continue;
    return interrupt_check(error);
}
