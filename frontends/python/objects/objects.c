#include "frontends/python/objects/objects.h"

bool objects_init(PyObject *module)
{
    return module != NULL;
}
