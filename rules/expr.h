// The rule language. Front ends write a function's body in all of it; lowering (rules/lower.h) rewrites a copy into
// the A-normal subset that is compiled. It is lazy and untyped.
//
// Expressions live in their program's arena and are not changed once built. A body is a tree, in which each Variable
// is bound at one place; variables are told apart by address, so their names may clash. The passes recurse, so a front
// end keeps a body within EXPR_MAX_DEPTH, building long lists and sequences as constants or as balanced trees.
#pragma once
#include "graph/node.h"

enum { EXPR_MAX_DEPTH = 4000 };

typedef struct Program Program;
typedef struct Function Function;
typedef struct Expr Expr;

typedef struct {
    const char *name;  // for people; may be NULL
    bool is_selection; // lowering has found that it names a field of a value that may not be evaluated yet
} Variable;

typedef enum {
    PATTERN_ANY,         // matches without evaluating
    PATTERN_CONSTANT,    // an integer or a character
    PATTERN_CONSTRUCTOR, // `symbol`, and a pattern for each of its fields
} PatternKind;

typedef struct Pattern {
    PatternKind kind;
    Variable *variable; // if not NULL, names the whole value: a variable pattern, or an as-pattern
    Value constant;
    const Symbol *symbol;
    struct Pattern **fields;
} Pattern;

typedef struct {
    Pattern **patterns; // one for each subject
    Expr *body;
} Clause;

// A test one level deep.
typedef struct {
    const Symbol *symbol; // NULL for a constant
    Value constant;
    Variable **fields;
    Expr *body;
} Alternative;

// What a test compares a value's head with: a constant, or a constructor's atom.
static inline Value alternative_head(const Alternative *alternative)
{
    return alternative->symbol ? VALUE_ATOM(alternative->symbol->id) : alternative->constant;
}

typedef struct {
    Variable *variable;
    Expr *value;
} Binding;

// What a function is in the source.
typedef enum { FORM_NAMED, FORM_LAMBDA, FORM_SECTION, FORM_COMPREHENSION } Form;

typedef enum {
    EXPR_VARIABLE,
    EXPR_CONSTANT,  // an evaluated, closed graph
    EXPR_FUNCTION,  // a function as a value; for one without parameters, its shared result
    EXPR_APPLY,     // to any number of arguments, one at the least
    EXPR_CONSTRUCT, // a constructor or a partial application's symbol, with all its fields
    EXPR_LAMBDA,
    EXPR_LET,    // lazy; the bindings see each other, in any order
    EXPR_STRICT, // evaluates `value` to weak head normal form, names it, and goes on with `body`
    EXPR_MATCH,  // the first clause that matches, testing from left to right and top to bottom
    EXPR_CASE,   // evaluates the subject
    EXPR_TRY,    // `first`, unless that ends in a NEXT with this label
    EXPR_NEXT,   // only in tail position within the MATCH clause or the TRY that has its label
    EXPR_FAIL,   // ends the run with an ERROR_PROGRAM
} ExprKind;

struct Expr {
    ExprKind kind;
    uint32_t count; // of arguments, fields, parameters, bindings, clauses or alternatives
    union {
        Variable *variable;
        Value constant;
        Function *function;
        struct {
            Expr *head;
            Expr **arguments;
        } apply;
        struct {
            const Symbol *symbol;
            Expr **fields;
        } construct;
        struct {
            Variable **parameters;
            Expr *body;
            Span span; // may be nowhere
            Form form;
        } lambda; // a lambda that a LET binds takes its variable's name when it is lifted
        struct {
            Binding *bindings;
            Expr *body;
        } let;
        struct {
            Variable *variable;
            Expr *value, *body;
        } strict;
        struct {
            uint32_t width; // how many subjects
            Expr **subjects;
            Clause *clauses;
            Variable *label; // a NEXT with it passes to the following clause, as failed guards do; may be NULL
            Expr *otherwise;
        } match;
        struct {
            Expr *subject;
            Alternative *alternatives;
            Expr *otherwise;
        } select;
        struct {
            Variable *label;
            Expr *first, *second;
        } attempt;
        Variable *label; // of a NEXT. Code that treats labels as variables reads it as `variable`
        const char *message;
    };
};

// Builders. They copy the strings and arrays that they are given, and keep constants alive.
Variable *variable_new(Program *program, const char *name);

Pattern *pattern_any(Program *program, Variable *variable);
Pattern *pattern_constant(Program *program, Value constant);
Pattern *pattern_constructor(Program *program, const Symbol *symbol, Pattern *const *fields);

Expr *expr_variable(Program *program, Variable *variable);
Expr **expr_variables(Program *program, uint32_t count, Variable *const *variables); // an array in the arena
Expr *expr_constant(Program *program, Value constant);
Expr *expr_function(Program *program, Function *function);
Expr *expr_apply(Program *program, Expr *head, uint32_t count, Expr *const *arguments); // `head` itself if count is 0
Expr *expr_call(Program *program, Function *function, Expr *const *arguments);          // with all its arguments
Expr *expr_construct(Program *program, const Symbol *symbol, Expr *const *fields); // a constant if all the fields are
Expr *expr_lambda(Program *program, uint32_t count, Variable *const *parameters, Expr *body);
Expr *expr_placed(Expr *lambda, Form form, Span span); // says where a new lambda comes from, and returns it
Expr *expr_let(Program *program, uint32_t count, const Binding *bindings, Expr *body);
Expr *expr_strict(Program *program, Variable *variable, Expr *value, Expr *body);
// Copies `clauses`, but not their arrays of patterns, which must be in the program's arena.
Expr *expr_match(Program *program, uint32_t width, Expr *const *subjects, uint32_t count, const Clause *clauses,
                 Variable *label, Expr *otherwise);
// Copies `alternatives`, but not their arrays of fields.
Expr *expr_case(Program *program, Expr *subject, uint32_t count, const Alternative *alternatives, Expr *otherwise);
Expr *expr_if(Program *program, Expr *condition, Expr *then, Expr *otherwise); // fails on anything but True and False
Expr *expr_try(Program *program, Variable *label, Expr *first, Expr *second);
Expr *expr_next(Program *program, Variable *label);
Expr *expr_fail(Program *program, const char *message);

// An expression's direct subexpressions, numbered in the order of the source.
static inline uint32_t expr_child_count(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_APPLY:
    case EXPR_LET:
        return expr->count + 1;
    case EXPR_CONSTRUCT:
        return expr->count;
    case EXPR_LAMBDA:
        return 1;
    case EXPR_STRICT:
    case EXPR_TRY:
        return 2;
    case EXPR_MATCH:
        return expr->match.width + expr->count + 1;
    case EXPR_CASE:
        return expr->count + 2;
    default:
        return 0;
    }
}

static inline Expr **expr_child_slot(Expr *expr, uint32_t index)
{
    switch (expr->kind) {
    case EXPR_APPLY:
        return index == 0 ? &expr->apply.head : &expr->apply.arguments[index - 1];
    case EXPR_CONSTRUCT:
        return &expr->construct.fields[index];
    case EXPR_LAMBDA:
        return &expr->lambda.body;
    case EXPR_LET:
        return index < expr->count ? &expr->let.bindings[index].value : &expr->let.body;
    case EXPR_STRICT:
        return index == 0 ? &expr->strict.value : &expr->strict.body;
    case EXPR_TRY:
        return index == 0 ? &expr->attempt.first : &expr->attempt.second;
    case EXPR_MATCH:
        if (index < expr->match.width)
            return &expr->match.subjects[index];
        index -= expr->match.width;
        return index < expr->count ? &expr->match.clauses[index].body : &expr->match.otherwise;
    case EXPR_CASE:
        if (index == 0)
            return &expr->select.subject;
        return index <= expr->count ? &expr->select.alternatives[index - 1].body : &expr->select.otherwise;
    default:
        g_assert_not_reached();
    }
}

static inline Expr *expr_child(const Expr *expr, uint32_t index)
{
    return *expr_child_slot((Expr *)expr, index);
}

// A copy, with its own arrays of subexpressions, bindings, clauses or alternatives, that the caller may still change.
Expr *expr_copy(Program *program, const Expr *expr);
Expr *expr_with_child(Program *program, const Expr *expr, uint32_t index, Expr *child);

// Returns `expr` with `rewrite` applied to each direct subexpression; `expr` itself if none changed.
typedef Expr *ExprRewrite(void *context, Expr *expr);
Expr *expr_map(Program *program, Expr *expr, ExprRewrite *rewrite, void *context);

// How many constructors and constants the patterns test for. Lowering nests a clause's body inside all its tests, so
// each counts as a level towards EXPR_MAX_DEPTH.
uint32_t pattern_tests(uint32_t count, Pattern *const *patterns);

// The function that `expr` calls with exactly its arguments, or NULL.
Function *expr_callee(const Expr *expr);

// Whether a CASE has an alternative for each constructor of one type.
bool expr_is_exhaustive(const Expr *select);

static inline bool expr_is_atom(const Expr *expr)
{
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_CONSTANT || expr->kind == EXPR_FUNCTION;
}
