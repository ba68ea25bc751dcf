#include "frontends/cli/progress.h"

#include <unistd.h>

#include "frontends/cli/terminal.h"

#define ERASE_LINE "\r\033[K"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

static bool shown;

void progress_show(const char *text)
{
    if (!terminal_is(stderr) || tcgetpgrp(STDERR_FILENO) != getpgrp()) // a background job keeps quiet
        return;
    fputs(ERASE_LINE WRAP_OFF, stderr);
    terminal_print(stderr, STYLE_FAINT, "%s", text);
    fputs(WRAP_ON, stderr);
    shown = true;
}

void progress_clear(void)
{
    if (shown)
        fputs(ERASE_LINE, stderr);
    shown = false;
}
