#include "core/error.h"

GQuark atonce_error_quark(void)
{
    return g_quark_from_static_string("atonce-error");
}
