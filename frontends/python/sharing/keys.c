#include "frontends/python/sharing/keys.h"

#include "frontends/python/exceptions.h"
#include "frontends/python/objects/holders.h"
#include "frontends/python/objects/texts.h"
#include "frontends/python/sharing/world.h"

typedef int32_t Word; // odd for a small integer, and a multiple of 8 for a spelling

enum { WORD_NONE = 2, WORD_FALSE = 4, WORD_TRUE = 6, WORD_ABSENT = 10 };
enum { RECENT_BITS = 10, MOST_PIECES = 256, MOST_OUTER_PLACES = 64, SHORT_TEXT = 32, DEEPEST_READ = 6 };

typedef enum {
    TAG_TEXT_1, // the first three are texts with 1, 2 and 4 bytes to a character
    TAG_TEXT_2,
    TAG_TEXT_4,
    TAG_BYTES,
    TAG_DIGITS,
    TAG_NEGATIVE_DIGITS,
    TAG_FLOAT,
    TAG_COMPLEX,
    TAG_IDENTITY,
    TAG_AGAIN, // the number of an earlier piece of the same call
    TAG_TUPLE, // from here on the contents are words
    TAG_LIST,
    TAG_DICT,
    TAG_SET,
    TAG_FROZENSET,
    TAG_OBJECT, // its class, and then its parts or the atom that its speller (objects/kinds.h) gives
} Tag;

typedef struct {
    uint32_t tag, size; // in bytes
    char contents[];
} Spelling;

typedef struct Recent {
    PyObject *value, *constant;
    Word word;
} Recent;

void words_clear(Words *words)
{
    for (size_t i = 0; words->recent && i < 1 << RECENT_BITS; i++) {
        Py_XDECREF(words->recent[i].value);
        Py_XDECREF(words->recent[i].constant);
    }
    g_free(words->recent);
    g_free(words->draft);
    g_free(words->slots);
    g_free(words->spellings);
}

size_t words_bytes(const Words *words)
{
    return words->size + words->slot_mask * sizeof *words->slots;
}

static inline Recent *recent_for(Words *words, const PyObject *value)
{
    if (G_UNLIKELY(!words->recent))
        words->recent = g_new0(Recent, 1 << RECENT_BITS);
    return &words->recent[(uintptr_t)value * 0x9E3779B97F4A7C15U >> (64 - RECENT_BITS)];
}

bool words_recall_constant(Words *words, PyObject *value)
{
    return recent_for(words, value)->constant == value;
}

void words_note_constant(Words *words, PyObject *value)
{
    Py_XSETREF(recent_for(words, value)->constant, Py_NewRef(value));
}

static uint32_t hash_of_bytes(Tag tag, const char *bytes, size_t size)
{
    uint64_t hash = keys_mix(tag, size << 8), chunk = 0;
    if (size < sizeof chunk) {
        for (size_t i = 0; i < size; i++)
            chunk = chunk << 8 | (unsigned char)bytes[i];
    } else {
        for (size_t i = 0; i + sizeof chunk < size; i += sizeof chunk) {
            memcpy(&chunk, bytes + i, sizeof chunk);
            hash = keys_mix(hash, chunk);
        }
        memcpy(&chunk, bytes + size - sizeof chunk, sizeof chunk);
    }
    return keys_mix(keys_mix(hash, chunk), 0) >> 32;
}

static bool grow_slots(Words *words)
{
    size_t count = words->slots ? 2 * (words->slot_mask + 1) : 256;
    uint64_t *slots = g_try_new0(uint64_t, count);
    for (size_t i = 0; slots && words->slots && i <= words->slot_mask; i++) {
        size_t at = words->slots[i] >> 32;
        while (words->slots[i] && slots[at & (count - 1)])
            at++;
        if (words->slots[i])
            slots[at & (count - 1)] = words->slots[i];
    }
    if (!slots)
        return false;
    g_free(words->slots);
    words->slots = slots;
    words->slot_mask = count - 1;
    return true;
}

static Word append_spelling(Words *words, Tag tag, const void *contents, size_t size)
{
    size_t start = MAX(words->size, 16), end = (start + sizeof(Spelling) + size + 7) & ~(size_t)7;
    if (end > words->capacity) {
        char *larger = end < INT32_MAX ? g_try_realloc(words->spellings, 2 * end) : NULL;
        if (!larger)
            return NO_WORD;
        words->spellings = larger;
        words->capacity = MIN(2 * end, INT32_MAX);
    }
    Spelling *spelling = (Spelling *)(words->spellings + start);
    *spelling = (Spelling){tag, size};
    memcpy(spelling->contents, contents, size);
    words->size = end;
    return (Word)start;
}

static Word word_of_bytes(Words *words, Tag tag, const void *contents, size_t size)
{
    if (G_UNLIKELY(3 * words->count >= 2 * words->slot_mask) && !grow_slots(words))
        return NO_WORD;
    uint32_t hash = hash_of_bytes(tag, contents, size);
    size_t at = hash & words->slot_mask;
    for (; words->slots[at]; at = (at + 1) & words->slot_mask) {
        const Spelling *spelling = (Spelling *)(words->spellings + (uint32_t)words->slots[at]);
        if (words->slots[at] >> 32 == hash && spelling->tag == tag && spelling->size == size &&
            memcmp(spelling->contents, contents, size) == 0)
            return (Word)words->slots[at];
    }
    Word word = append_spelling(words, tag, contents, size);
    words->slots[at] = word ? (uint64_t)hash << 32 | (uint32_t)word : 0;
    words->count += word != NO_WORD;
    return word;
}

static inline bool push_word(Words *words, Word word)
{
    if (G_UNLIKELY(words->draft_size == words->draft_capacity)) {
        words->draft_capacity = 2 * words->draft_capacity + 64;
        words->draft = g_renew(uint32_t, words->draft, words->draft_capacity);
    }
    words->draft[words->draft_size++] = word;
    return word != NO_WORD;
}

static Word finish_draft(Words *words, Tag tag, size_t start, bool is_whole)
{
    size_t size = (words->draft_size - start) * sizeof(Word);
    words->draft_size = start;
    return is_whole ? word_of_bytes(words, tag, size ? (void *)(words->draft + start) : "", size) : NO_WORD;
}

static inline Py_ssize_t signed_digits(const PyLongObject *number, const digit **digits)
{
#if PY_VERSION_HEX >= 0x030C0000
    uintptr_t tag = number->long_value.lv_tag;
    *digits = number->long_value.ob_digit;
    return (Py_ssize_t)(tag >> _PyLong_NON_SIZE_BITS) * (1 - (Py_ssize_t)(tag & _PyLong_SIGN_MASK));
#else
    *digits = number->ob_digit;
    return Py_SIZE(number);
#endif
}

static inline Word word_of_integer(Words *words, PyObject *value)
{
    const digit *digits;
    Py_ssize_t count = signed_digits((PyLongObject *)value, &digits);
    if (G_LIKELY(count >= -1 && count <= 1))
        return count ? (Word)(2 * count * (Py_ssize_t)digits[0] + 1) : 1;
    return word_of_bytes(words, count < 0 ? TAG_NEGATIVE_DIGITS : TAG_DIGITS, digits, ABS(count) * sizeof(digit));
}

static Word word_of_identity(Words *words, PyObject *value)
{
    return word_of_bytes(words, TAG_IDENTITY, (const void *)&value, sizeof value);
}

static Word word_of_text(Keying *keying, PyObject *value)
{
    TextBytes text = text_bytes(value);
    Tag tag = PyBytes_CheckExact(value) ? TAG_BYTES : (Tag)(PyUnicode_KIND(value) / 2);
    keying->places += text.size / SHORT_TEXT;
    return word_of_bytes(&keying->world->words, tag, text.bytes, text.size);
}

static Word word_of_other(Keying *keying, PyObject *value);

static inline Word word_of(Keying *keying, PyObject *value)
{
    keying->places++;
    return PyLong_CheckExact(value) ? word_of_integer(&keying->world->words, value) : word_of_other(keying, value);
}

static Word word_of_items(Keying *keying, Tag tag, PyObject *const *items, size_t count)
{
    Words *words = &keying->world->words;
    size_t start = words->draft_size;
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < count; i++)
        is_whole = push_word(words, items[i] ? word_of(keying, items[i]) : WORD_ABSENT);
    return finish_draft(words, tag, start, is_whole);
}

static Word word_of_dict(Keying *keying, PyObject *dict)
{
    Words *words = &keying->world->words;
    size_t start = words->draft_size;
    bool is_whole = true;
    PyObject *name, *item;
    for (Py_ssize_t at = 0; is_whole && PyDict_Next(dict, &at, &name, &item);)
        is_whole = push_word(words, word_of(keying, name)) && push_word(words, word_of(keying, item));
    return finish_draft(words, TAG_DICT, start, is_whole);
}

// The order of a set that is made from this one depends on the size of this one's table, and on whether an item has
// been removed from it.
static Word word_of_set(Keying *keying, const PySetObject *set)
{
    Words *words = &keying->world->words;
    size_t start = words->draft_size;
    bool is_whole = push_word(words, (Word)(g_bit_storage(set->mask) << 2 | (set->fill != set->used) << 1 | 1));
    for (Py_ssize_t i = 0; is_whole && i <= set->mask; i++)
        if (set->table[i].key && set->table[i].hash != -1)
            is_whole = push_word(words, word_of(keying, set->table[i].key));
    return finish_draft(words, PyFrozenSet_CheckExact(set) ? TAG_FROZENSET : TAG_SET, start, is_whole);
}

static void push_piece(PieceStack *pieces, PyObject *object)
{
    if (pieces->count == pieces->capacity) {
        pieces->capacity = 2 * pieces->capacity + 16;
        pieces->items = g_renew(Piece, pieces->items, pieces->capacity);
    }
    pieces->items[pieces->count++] = (Piece){.object = Py_NewRef(object)};
}

void pieces_drop(PieceStack *pieces, uint32_t count)
{
    while (pieces->count > count)
        Py_DECREF(pieces->items[--pieces->count].object);
}

bool pieces_have(const PieceStack *pieces, uint32_t from, PyObject *object)
{
    for (uint32_t i = pieces->count; i-- > from;)
        if (pieces->items[i].object == object)
            return true;
    return false;
}

// The word of a value that this call has had already, or NO_WORD.
static Word word_again(Keying *keying, PyObject *value)
{
    for (uint32_t number = 0; keying->first + number < keying->pieces->count; number++)
        if (keying->pieces->items[keying->first + number].object == value)
            return word_of_bytes(&keying->world->words, TAG_AGAIN, &number, sizeof number);
    return NO_WORD;
}

// The model of objects knows the parts of anything but Python's plain containers.
static Word word_of_object(Keying *keying, PyObject *value, const ClassLayout *layout)
{
    Words *words = &keying->world->words;
    Parts parts = {0};
    aside_begin();
    PyObject *spelt = layout->speller ? PyObject_CallOneArg(layout->speller, value) : NULL;
    bool is_whole = layout->speller ? spelt && is_constant_atom(spelt) : !object_read(value, &parts).is_hidden;
    exception_discard();
    aside_end();

    size_t start = words->draft_size;
    is_whole = is_whole && push_word(words, word_of_identity(words, (PyObject *)Py_TYPE(value)));
    is_whole = is_whole && (!spelt || push_word(words, word_of(keying, spelt)));
    for (size_t i = HEADER_CLASS + 1; is_whole && i < parts.count; i++)
        is_whole = push_word(words, parts.items[i] ? word_of(keying, parts.items[i]) : WORD_ABSENT);
    Py_XDECREF(spelt);
    parts_clear(&parts);
    return finish_draft(words, TAG_OBJECT, start, is_whole);
}

static bool may_spell(Keying *keying, PyObject *value, const ClassLayout *layout)
{
    World *world = keying->world;
    if (layout->kind > OBJECT_INSTANCE || layout->kind == OBJECT_ARRAY || !world_accepts_type(world, Py_TYPE(value)))
        return false;
    if (keying->is_outer && layout->kind == OBJECT_INSTANCE)
        return false;
    return !is_guarded_class(Py_TYPE(value), layout) || world_knows(world, (PyObject *)Py_TYPE(value));
}

static Word word_of_number(Words *words, PyObject *value)
{
    bool is_float = PyFloat_CheckExact(value);
    return word_of_bytes(words, is_float ? TAG_FLOAT : TAG_COMPLEX, value + 1, (is_float ? 1 : 2) * sizeof(double));
}

static Word word_of_piece(Keying *keying, PyObject *value, const ClassLayout *layout)
{
    Word again = word_again(keying, value);
    if (again)
        return again;
    bool is_large = is_bare_container(value) && PyObject_Length(value) > MOST_OUTER_PLACES;
    if (keying->pieces->count - keying->first >= MOST_PIECES ||
        (keying->is_outer && (is_large || is_atom(value) || keying->places > MOST_OUTER_PLACES)))
        return NO_WORD;
    push_piece(keying->pieces, value);
    if (layout)
        return word_of_object(keying, value, layout);
    if (PyList_CheckExact(value))
        return word_of_items(keying, TAG_LIST, PySequence_Fast_ITEMS(value), PyList_GET_SIZE(value));
    if (PyDict_CheckExact(value))
        return word_of_dict(keying, value);
    return PySet_CheckExact(value) ? word_of_set(keying, (PySetObject *)value)
                                   : word_of_number(&keying->world->words, value);
}

// Sets `*varies` if the word holds only for this call.
static Word spell(Keying *keying, PyObject *value, bool *varies)
{
    World *world = keying->world;
    if (PyUnicode_CheckExact(value) || PyBytes_CheckExact(value))
        return word_of_text(keying, value);
    if (!stack_has_room(keying->stack))
        return NO_WORD;
    bool is_frozen = PyTuple_CheckExact(value) || PyFrozenSet_CheckExact(value);
    if (!is_frozen && Py_REFCNT(value) > 1 && world_knows(world, value))
        return word_of_identity(&world->words, value);
    const ClassLayout *layout = is_bare_container(value) || is_atom(value) ? NULL : layout_aside(Py_TYPE(value));
    if (layout && !may_spell(keying, value, layout))
        return NO_WORD;
    size_t mentions = keying->mentions;
    Word word;
    if (PyTuple_CheckExact(value))
        word = word_of_items(keying, TAG_TUPLE, PySequence_Fast_ITEMS(value), PyTuple_GET_SIZE(value));
    else if (is_frozen)
        word = word_of_set(keying, (PySetObject *)value);
    else if (layout && (layout->speller || layout->is_constant))
        word = word_of_object(keying, value, layout);
    else
        word = (keying->mentions++, word_of_piece(keying, value, layout));
    *varies = keying->mentions != mentions;
    return word;
}

static Word word_of_other(Keying *keying, PyObject *value)
{
    Words *words = &keying->world->words;
    if (value == Py_None || PyBool_Check(value))
        return value == Py_None ? WORD_NONE : value == Py_True ? WORD_TRUE : WORD_FALSE;
    if ((PyFloat_CheckExact(value) || PyComplex_CheckExact(value)) && !is_nan(value))
        return word_of_number(words, value);
    if (recent_for(words, value)->value == value)
        return recent_for(words, value)->word;

    bool varies = false;
    size_t places = keying->places;
    Word word = spell(keying, value, &varies);
    // A small value that only this call has is unlikely to come again as the same object.
    bool is_long = PyUnicode_CheckExact(value) ? PyUnicode_GET_LENGTH(value) > SHORT_TEXT : keying->places > places + 4;
    if (word && !varies && (Py_REFCNT(value) > 1 || (is_long && PY_VERSION_HEX >= 0x030E0000))) {
        Recent *recent = recent_for(words, value);
        recent->word = word;
        Py_XSETREF(recent->value, Py_NewRef(value));
    }
    return word;
}

// Returns the word that a piece had among the caller's arguments, or NO_WORD. A list that is passed on cannot have
// changed meanwhile, unless the world is careful (world.h).
static Word word_passed_on(Keying *keying, PyObject *value)
{
    for (uint32_t i = keying->callers; i < keying->first && !keying->world->is_careful; i++) {
        Piece piece = keying->pieces->items[i];
        if (piece.object == value && piece.word && !pieces_have(keying->pieces, keying->first, value)) {
            push_piece(keying->pieces, value);
            keying->mentions++;
            return piece.word;
        }
    }
    return NO_WORD;
}

static Word word_of_argument(Keying *keying, PyObject *value, int position)
{
    PieceStack *pieces = keying->pieces;
    uint32_t start = pieces->count;
    size_t mentions = keying->mentions;
    // Whether two frozensets are one object decides the order of their union.
    bool is_told_apart =
        PyFrozenSet_Check(value) || (keying->world->minds_identity && value != Py_None && !PyBool_Check(value) &&
                                     (PyTuple_Check(value) || is_constant_atom(value)));
    Word word = is_told_apart ? word_again(keying, value) : word_passed_on(keying, value);
    if (!word && is_told_apart && world_knows(keying->world, value))
        return word_of_identity(&keying->world->words, value);
    word = word ? word : word_of(keying, value);
    bool is_first = pieces->count > start && pieces->items[start].object == value;
    if (!is_first && (pieces->count > start || is_told_apart))
        push_piece(pieces, value);
    if (pieces->count == start)
        return word;
    Piece *own = &pieces->items[is_first ? start : pieces->count - 1];
    own->position = position + 1;
    own->word = is_first && keying->mentions == mentions + 1 ? word : NO_WORD;
    return word;
}

int keys_of_arguments(Keying *keying, PyObject *const *arguments, int count, Key *keys)
{
    Words *words = &keying->world->words;
    for (int i = 0; i < count; i++) {
        PyObject *value = arguments[i];
        Word word = PyLong_CheckExact(value) ? word_of_integer(words, value) : word_of_argument(keying, value, i);
        if (word == NO_WORD)
            return i;
        keys[i] = (Key)word;
    }
    return count;
}

bool keys_still_hold(Keying *keying, const Key *keys)
{
    PieceStack *pieces = keying->pieces;
    uint32_t first = keying->first, end = pieces->count;
    keying->callers = keying->first = end;
    bool hold = true;
    for (uint32_t i = first; hold && i < end; i++) {
        Piece piece = pieces->items[i];
        hold = !piece.position ||
               (Key)word_of_argument(keying, piece.object, piece.position - 1) == keys[piece.position - 1];
    }
    hold = hold && pieces->count - end == end - first;
    for (uint32_t i = 0; hold && i < end - first; i++)
        hold = pieces->items[first + i].object == pieces->items[end + i].object;
    pieces_drop(pieces, end);
    return hold;
}

static PyObject *read_word(const Words *words, Word word, int depth);

static PyObject *read_items(const Words *words, const Spelling *spelling, int depth)
{
    const Word *items = (const Word *)spelling->contents;
    size_t skipped = spelling->tag == TAG_SET || spelling->tag == TAG_FROZENSET;
    PyObject *list = PyList_New(0);
    for (size_t i = skipped; list && i < spelling->size / sizeof(Word); i++) {
        PyObject *item = read_word(words, items[i], depth + 1);
        if (!item || PyList_Append(list, item) < 0)
            Py_CLEAR(list);
        Py_XDECREF(item);
    }
    static const char *const names[] = {"tuple", "list", "dict", "set", "frozenset", "object"};
    return list ? Py_BuildValue("(sN)", names[spelling->tag - TAG_TUPLE], list) : NULL;
}

static PyObject *read_digits(const Spelling *spelling)
{
    const digit *digits = (const digit *)spelling->contents;
    PyObject *number = PyLong_FromLong(0), *base = PyLong_FromLong(PyLong_BASE);
    for (size_t i = spelling->size / sizeof(digit); number && base && i-- > 0;) {
        PyObject *next = PyLong_FromLong(spelling->tag == TAG_DIGITS ? (long)digits[i] : -(long)digits[i]);
        Py_SETREF(number, PyNumber_Multiply(number, base));
        Py_XSETREF(number, number && next ? PyNumber_Add(number, next) : NULL);
        Py_XDECREF(next);
    }
    Py_XDECREF(base);
    return number;
}

static PyObject *read_word(const Words *words, Word word, int depth)
{
    if (word & 1)
        return PyLong_FromLong(word >> 1);
    if (word % 8 != 0)
        return Py_NewRef(word == WORD_TRUE ? Py_True : word == WORD_FALSE ? Py_False : Py_None);
    const Spelling *spelling = (Spelling *)(words->spellings + word);
    const void *contents = spelling->contents;
    switch ((Tag)spelling->tag) {
    case TAG_TEXT_1:
    case TAG_TEXT_2:
    case TAG_TEXT_4:
        return PyUnicode_FromKindAndData(1 << spelling->tag, contents, spelling->size >> spelling->tag);
    case TAG_BYTES:
        return PyBytes_FromStringAndSize(contents, spelling->size);
    case TAG_DIGITS:
    case TAG_NEGATIVE_DIGITS:
        return read_digits(spelling);
    case TAG_FLOAT:
        return PyFloat_FromDouble(*(const double *)contents);
    case TAG_COMPLEX:
        return PyComplex_FromCComplex(*(const Py_complex *)contents);
    case TAG_IDENTITY:
        return Py_BuildValue("(s[O])", "itself", *(PyObject *const *)contents);
    default:
        return spelling->tag == TAG_AGAIN || depth > DEEPEST_READ ? Py_NewRef(Py_Ellipsis)
                                                                  : read_items(words, spelling, depth);
    }
}

PyObject *keys_read(const Words *words, Key key)
{
    return read_word(words, (Word)key, 0);
}
