#include "frontends/python/sharing/rules.h"

#include "frontends/python/objects/texts.h"
#include "frontends/python/sharing/results.h"
#include "strategies/sharing/seek.h"

enum { BYTES_IN_A_PLACE = 16, BYTES_IN_A_RESULT = 32 }; // estimates

static Keying keying_for(Thread *thread, uint32_t first)
{
    return (Keying){thread->world, &thread->stack, &thread->pieces, thread->first_piece, .first = first};
}

static size_t bytes_in_atom(PyObject *value)
{
    if (PyLong_CheckExact(value))
        return (size_t)_PyLong_NumBits(value) / CHAR_BIT;
    return PyUnicode_CheckExact(value) || PyBytes_CheckExact(value) ? text_bytes(value).size : 0;
}

static bool make_room(Member *member)
{
    if (sharing.kept_rules < sharing.max_rules)
        return true;
    member_thin(member);
    for (GList *link = sharing.worlds.head; link && sharing.kept_rules >= sharing.max_rules; link = link->next) {
        if (((World *)link->data)->is_in_use && link->data != this_thread.world)
            continue;
        GHashTableIter each;
        void *other;
        g_hash_table_iter_init(&each, ((World *)link->data)->members);
        while (g_hash_table_iter_next(&each, NULL, &other))
            member_thin(other);
    }
    return sharing.kept_rules < sharing.max_rules;
}

static bool arguments_are_unchanged(Thread *thread, const Member *member, uint32_t number)
{
    Key keys[MOST_MASKED];
    for (uint32_t i = 0; i < member->table.width; i++)
        keys[i] = row_key(&member->table, row_at(&member->table, number), i);
    Keying keying = keying_for(thread, thread->first_piece);
    if (keys_still_hold(&keying, keys))
        return true;
    World *world = thread->world;
    PyObject *cause = ask("cause_of_change", "(OO)", member->code, world->doubt ? world->doubt : Py_None);
    account_blame(thread->deriving, cause);
    Py_XDECREF(cause);
    return false;
}

void rules_settle(Thread *thread, Member *member, uint32_t number, PyObject *result, unsigned held)
{
    World *world = thread->world;
    CodeAccount *account = thread->deriving;
    bool is_kept = result && thread->level < sharing.max_level;
    if (is_kept && world->is_careful) {
        if (!check_world(thread))
            return;
        is_kept = thread->pieces.count == thread->first_piece || arguments_are_unchanged(thread, member, number);
    }
    // The call may have come upon one of its arguments in a global, and so have told it from an equal one.
    for (uint32_t i = thread->first_piece; is_kept && world->held->len != held && i < thread->pieces.count; i++)
        is_kept = !world_knows(world, thread->pieces.items[i].object);
    Keying keying = keying_for(thread, thread->first_piece);
    Answer answer = is_kept && make_room(member) ? answer_of(&keying, result) : 0;
    keying.places += answer ? bytes_in_atom(result) / BYTES_IN_A_PLACE : 0;
    RuleRow *row = row_at(&member->table, number);
    if (row->state == ROW_READY) { // an equal call inside this one has ended, so some data must have changed
        Py_XDECREF(answer_object(answer));
        return;
    }
    row->state = answer ? ROW_READY : ROW_VACANT;
    if (!sharing.shares_all || !answer)
        account_charge(account, COST_OF_RULE + (double)keying.places * COST_OF_PLACE);
    if (!answer) {
        if (is_kept && !account->cause && sharing.max_rules > 0)
            account->cause = ask("cause_of_result", "(OO)", account->code, result);
        return;
    }
    row->body = answer;
    row->cost = (float)MIN(thread->steps, ROW_HIGHEST_COST);
    row->level = ++thread->level;
    member->table.settled++;
    world->result_bytes += BYTES_IN_A_RESULT + keying.places * BYTES_IN_A_PLACE;
    world->saving += COST_OF_RULE + account->step_time;
    account->rules++;
    sharing.kept_rules++;
    sharing.counted.rules++;
    sharing.counted.levels = MAX(sharing.counted.levels, row->level);
}

// Takes in the arguments of an outer call that have no word, until all have one.
static bool key_outer_call(Thread *thread, Keying *keying, const CodeAccount *account, PyObject **arguments, Key *keys)
{
    World *world = thread->world;
    for (int adopted = -1;;) {
        keying->is_outer = true;
        keying->callers = keying->first;
        keying->places = 0;
        int position = keys_of_arguments(keying, arguments, account->width, keys);
        if (position == account->width)
            return true;
        pieces_drop(&thread->pieces, keying->first);
        PyObject *cause =
            position > adopted ? world_adopt(world, arguments[position], account->code, position) : Py_NewRef(Py_None);
        if (cause) {
            fail_session(thread, cause, COST_OF_CHANGE);
            Py_DECREF(cause);
            return false;
        }
        adopted = position;
        world->adoptions++;
    }
}

// Each word fits in half a key, so a table never grows wide.
static inline uint32_t seek(RuleTable *table, const Key *keys)
{
    switch (table->width) {
    case 1:
        return rule_table_seek(table, keys, 1, false);
    case 2:
        return rule_table_seek(table, keys, 2, false);
    default:
        return rule_table_seek(table, keys, table->width, false);
    }
}

PyObject *rules_look_up(Thread *thread, RawFrame *frame, CodeAccount *account, Member *member, bool is_outer,
                        uint32_t *number)
{
    PyObject *arguments[MOST_MASKED];
    Key keys[MOST_MASKED];
    frame_arguments(frame, arguments, account->width);
    Keying keying = keying_for(thread, thread->pieces.count);
    bool is_keyed = is_outer ? key_outer_call(thread, &keying, account, arguments, keys)
                             : keys_of_arguments(&keying, arguments, account->width, keys) == account->width;
    *number = is_keyed ? seek(&member->table, keys) : NO_ROW;
    RuleRow *row = *number == NO_ROW ? NULL : row_at(&member->table, *number);
    if (row && row->state != ROW_READY) {
        account->balance -= sharing.shares_all ? 0 : (double)keying.places * COST_OF_PLACE;
        return NULL;
    }
    if (thread->pieces.count > keying.first)
        pieces_drop(&thread->pieces, keying.first);
    if (!row)
        return NULL;

    double steps = row->cost;
    Answer answer = row->body;
    thread->level = MAX(thread->level, row->level);
    row_count_use(&member->table, row, *number);
    PyObject *result = answer_instance(&keying, answer);
    if (!result) {
        *number = NO_ROW;
        return NULL;
    }
    thread->steps += steps;
    account->hits++;
    account->saved += steps - 1;
    sharing.counted.hits++;
    sharing.counted.saved += steps - 1;
    account_earn(account, steps);
    if (keying.places > 0 && !sharing.shares_all)
        account_charge(account, (double)keying.places * COST_OF_PLACE);
    return result;
}
