#include "frontends/python/objects/objects.h"

#include "frontends/python/objects/changes.h"
#include "frontends/python/objects/holders.h"

bool objects_init(PyObject *module)
{
    return plain_init() && changes_init(module) && kinds_init(module) && state_init(module);
}
