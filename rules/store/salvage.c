#include "rules/store/salvage.h"

bool salvage(G_GNUC_UNUSED Store *store, G_GNUC_UNUSED GError **error)
{
    return false;
}
