#include "strategies/explain/diagnosis.h"

#include "rules/effects.h"
#include "strategies/explain/roles.h"

enum {
    REPEATING = 2,    // calls repeat if there are this many for each distinct one
    FAR_FEWER = 3,    // how many times fewer the distinct calls must be without an argument, for it to get the blame
    MASK_BITS = 32,   // of the masks in SharingTotals
    PART_WORTH_IT = 8 // rules count as sharing once they save this part of the function's steps
};

// The cause for a function that the census did not come to, by the strategy's own verdict.
static const Cause cause_of_verdict[] = {
    [VERDICT_SHARED] = CAUSE_UNOBSERVED,      [VERDICT_UNSEEN] = CAUSE_UNOBSERVED,
    [VERDICT_UNEVALUATED] = CAUSE_UNOBSERVED, [VERDICT_TOO_CHEAP] = CAUSE_TOO_CHEAP,
    [VERDICT_NO_REPEATS] = CAUSE_NO_REPEATS,  [VERDICT_DID_NOT_PAY] = CAUSE_DID_NOT_PAY,
};

static bool has_bit(uint32_t mask, uint32_t position)
{
    return position < MASK_BITS && mask >> position & 1;
}

// Looks for an argument that changes from call to call, and without which there would be far fewer distinct calls.
// Of a function that is `shared` already, only those count that its table is keyed by.
static Diagnosis blame_changing(Program *program, const ProfileRow *row, const CallCount *count, bool shared)
{
    Diagnosis found = {shared ? CAUSE_NONE : CAUSE_NO_REPEATS, 0};
    uint32_t fewest = count->distinct / FAR_FEWER + 1;
    for (uint32_t i = row->function->captured; i < row->function->arity; i++) {
        uint32_t without = count->arguments[i].calls_without;
        if (without < 2 || without * FAR_FEWER > count->distinct || (shared && !has_bit(row->shared.keyed, i)))
            continue;
        Role role = role_of(program, row->function, i);
        if (role.grows && !role.decides)
            return (Diagnosis){CAUSE_ACCUMULATOR, i};
        if (role.grows && role.branches && !shared && without < fewest) {
            found = (Diagnosis){CAUSE_ONE_DIFFERS, i};
            fewest = without;
        }
    }
    return found;
}

// Looks for an argument whose equal values the strategy takes for different ones.
static Diagnosis blame_rebuilt(const Strategy *strategy, const ProfileRow *row, const CallCount *count)
{
    for (uint32_t i = 0; i < row->function->arity; i++) {
        const ArgumentCount *argument = &count->arguments[i];
        if (argument->rebuilt_array)
            return (Diagnosis){CAUSE_REBUILT_ARRAY, i};
        if (argument->rebuilt && (strategy->kind != STRATEGY_AUTO || has_bit(row->shared.unevaluated, i)))
            return (Diagnosis){argument->lazy_constructor ? CAUSE_LAZY_FIELDS : CAUSE_REBUILT, i};
    }
    return (Diagnosis){CAUSE_NONE, 0};
}

// Values with thunks in them may be equal and yet look different to the census, so it may see few repeats.
static Diagnosis blame_lazy_fields(const ProfileRow *row, const CallCount *count)
{
    for (uint32_t i = 0; i < row->function->arity; i++) {
        if (count->arguments[i].lazy_constructor && has_bit(row->shared.unevaluated, i))
            return (Diagnosis){CAUSE_LAZY_FIELDS, i};
    }
    return (Diagnosis){CAUSE_NONE, 0};
}

Diagnosis diagnose(Program *program, const Strategy *strategy, const ProfileRow *row, const CallCount *count)
{
    if (row->function->arity == 0)
        return (Diagnosis){CAUSE_CONSTANT, 0};
    if (effects_possible(program, row->function))
        return (Diagnosis){effects_named(program, row->function) ? CAUSE_EXTERNAL_CALL : CAUSE_GIVEN_FUNCTION, 0};

    bool is_auto = strategy->kind == STRATEGY_AUTO;
    bool repeats = count->calls > 0 && count->calls >= REPEATING * count->distinct;
    Diagnosis rebuilt = repeats ? blame_rebuilt(strategy, row, count) : blame_lazy_fields(row, count);
    if (row->shared.verdict == VERDICT_SHARED && row->shared.saved * PART_WORTH_IT >= (double)row->steps)
        return is_auto && rebuilt.cause ? rebuilt : blame_changing(program, row, count, true);
    if (count->calls == 0)
        return (Diagnosis){cause_of_verdict[row->shared.verdict], 0};
    if (!is_auto && repeats && row->shared.calls == 0)
        return (Diagnosis){CAUSE_STRATEGY, 0};
    if (rebuilt.cause)
        return rebuilt;
    if (!repeats)
        return blame_changing(program, row, count, false);
    if (!is_auto)
        return (Diagnosis){CAUSE_STRATEGY, 0};
    return (Diagnosis){row->shared.verdict == VERDICT_TOO_CHEAP ? CAUSE_TOO_CHEAP : CAUSE_DID_NOT_PAY, 0};
}
