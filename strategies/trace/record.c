#include "strategies/trace/record.h"

#include <string.h>

#define X(name, text) text,
static const char *const annotation_names[] = {ANNOTATIONS(X)};
static const char *const wait_cause_names[] = {WAIT_CAUSES(X)};
#undef X

// Returns `count` if the name is not there.
static unsigned index_of(const char *name, const char *const *names, unsigned count)
{
    unsigned index = 0;
    while (index < count && strcmp(name, names[index]) != 0)
        index++;
    return index;
}

const char *annotation_name(Annotation annotation)
{
    return annotation_names[annotation];
}

bool annotation_parse(const char *name, Annotation *annotation)
{
    *annotation = index_of(name, annotation_names, ANNOTATION_COUNT);
    return *annotation != ANNOTATION_COUNT;
}

const char *wait_cause_name(WaitCause cause)
{
    return wait_cause_names[cause];
}

bool wait_cause_parse(const char *name, WaitCause *cause)
{
    *cause = index_of(name, wait_cause_names, WAIT_COUNT);
    return *cause != WAIT_COUNT;
}
