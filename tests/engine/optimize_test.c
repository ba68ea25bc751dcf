// Random programs give the same value with the optimizer as without it, and evaluate each marked expression as often.
// Of two errors that are both certain it may raise the other. To try more: optimize_test FIRST_SEED COUNT
#include <stdlib.h>
#include <string.h>

#include "strategies/native/native.h"
#include "tests/engine/generator.h"
#include "tests/engine/running.h"
#include "tests/support/unit.h"

enum { STEPS = 100000, STEPS_FACTOR = 20, DEPTH = 4, FEW_CALLS = 3 };

static guint32 first_seed = 1;
static guint32 programs = 40;

// A grammar of pipelines. In a production, @L is a list, @N a number, @B a truth value, @F a function on numbers, @S a
// State action, @T an ST action and @D a digit. The variables x, y, xs and r are always in scope. The first two
// productions of each kind lead to the end.
static const char *const lists[] = {
    "xs",
    "[@D .. @D + x `mod` 5]",
    "[@N, @N, @N]",
    "(@N : @L)",
    "(map @F @L)",
    "(filter (\\x -> @B) @L)",
    "(take @D (iterate @F @N))",
    "(take @D @L)",
    "(drop @D @L)",
    "(takeWhile (\\y -> @B) @L)",
    "(dropWhile (\\y -> @B) @L)",
    "(@L ++ @L)",
    "(concatMap (\\x -> @L) @L)",
    "(zipWith (\\x y -> @N) @L @L)",
    "[@N | x <- @L, @B]",
    "[@N | x <- @L, y <- @L, @B]",
    "[@N | (x, y) <- zip [1 ..] @L]",
    "(let xs = @L :: [Int] in @L ++ xs)",
    "(scanl (\\x y -> @N) @N @L)",
    "(foldr (\\x xs -> if @B then x : xs else xs) @L @L)",
    "(let (xs, rest) = span (\\x -> @B) @L in rest ++ @L)",
    "(replicate @D @N)",
    "(each @F @L)",
    "(if @B then @L else @L)",
};
static const char *const numbers[] = {
    "x",
    "(y + @D)",
    "(mark @D + @N)",
    "(mark @D + @N)",
    "(@N - @N)",
    "(sum @L)",
    "(length @L)",
    "(maximum (0 : @L))",
    "(foldl (\\x y -> @N) @N @L)",
    "(foldr (\\x y -> @N) @N @L)",
    "(@F @N)",
    "(let f = @F in f @N + f @N)",
    "(let x = @N in if @B then x + @N else @N - x)",
    "(case @L of { [] -> @N; x : xs -> @N })",
    "(maybe @N @F (lookup @N (zip @L @L)))",
    "(if x == 3 then error \"three\" else @N)",
    "(@N `seq` @N)",
    "(@N `div` (y + 1))",
    "(@N ^ @D)",
    "(uncurry (-) (foldl' (\\(x, y) _ -> (@N, @N)) (@N, @N) @L))",
    "(fst (walk @D (@N, @N)))",
    "(total @L)",
    "(uncurry (-) (runState @S @N))",
    "(runST (newSTRef @N >>= \\r -> @T >> readSTRef r))",
};
static const char *const truths[] = {
    "(even x)",
    "(x < y)",
    "(@N > @N)",
    "(@B && @B)",
    "(@B || @B)",
    "(not @B)",
    "(null @L)",
    "(all (\\x -> @B) @L)",
    "(or [@B | y <- @L])",
    "(@N `elem` @L)",
};
static const char *const functions[] = {
    "(+ @D)", "(subtract y)", "(\\x -> @N)", "(@F . @F)", "(twice @F)", "(staged @N)", "(max @N)", "(const @N)",
};
static const char *const states[] = {
    "get",          "(state (\\y -> (x, y + 1)))",      "(@S >>= \\x -> @S)", "(modify @F >> @S)",
    "(fmap @F @S)", "(fmap sum (mapM (\\x -> @S) @L))", "(counted @D)",
};
static const char *const threads[] = {
    "(modifySTRef r (+ x))",
    "(bump r @D)",
    "(@T >> @T)",
    "(readSTRef r >>= \\x -> @T)",
    "(writeSTRef r @N)",
    "(when @B @T)",
    "(forM_ @L (\\y -> @T))",
    "(let action = @T in action >> action)",
};

static const char preamble[] = "import Control.Monad\n"
                               "import Control.Monad.ST\n"
                               "import Control.Monad.State\n"
                               "import Data.List\n"
                               "import Data.STRef\n"
                               "total = sum . map (+ mark 1) :: [Int] -> Int\n"
                               "walk :: Int -> (Int, Int) -> (Int, Int)\n"
                               "walk n p@(a, b) | n == 0 = p | odd n = walk (n - 1) p\n"
                               "                | otherwise = walk (n - 1) (let c = a + b in c `seq` (b, c))\n"
                               "twice f = f . f\n"
                               "staged n = let m = mark 0 + n in \\k -> k + m :: Int\n"
                               "each f list = case list of { [] -> []; x : rest -> f x : each f rest }\n"
                               "counted :: Int -> State Int Int\n"
                               "counted n = if n == 0 then get else modify (+ n) >> counted (n - 1)\n"
                               "bump :: STRef s Int -> Int -> ST s ()\n"
                               "bump r n = when (n > 0) (modifySTRef' r (* 2) >> bump r (n - 1))\n"
                               "result = (f 1 2 [4, 1, 2], f 3 (-1) [])\n"
                               "f :: Int -> Int -> [Int] -> ([Int], Int)\n";

static void expand(GString *text, GRand *random, const char *production, int depth)
{
    static const char kinds[] = "LNBFST";
    static const char *const *const tables[] = {lists, numbers, truths, functions, states, threads};
    static const int sizes[] = {G_N_ELEMENTS(lists),     G_N_ELEMENTS(numbers), G_N_ELEMENTS(truths),
                                G_N_ELEMENTS(functions), G_N_ELEMENTS(states),  G_N_ELEMENTS(threads)};
    for (const char *c = production; *c; c++) {
        if (*c != '@') {
            g_string_append_c(text, *c);
        } else if (*++c == 'D') {
            g_string_append_printf(text, "(%d :: Int)", g_rand_int_range(random, 0, 6));
        } else {
            ptrdiff_t kind = strchr(kinds, *c) - kinds;
            expand(text, random, tables[kind][g_rand_int_range(random, 0, depth > 0 ? sizes[kind] : 2)], depth - 1);
        }
    }
}

static char *generate_pipeline(GRand *random)
{
    GString *text = g_string_new(preamble);
    expand(text, random, "f x y xs = (@L, @N)\n", DEPTH);
    return g_string_free(text, FALSE);
}

static Run *run_optimized(const char *program, const char *expression, StrategyKind kind)
{
    Strategy strategy = strategy_default(kind);
    Run *run = run_new(program, expression, strategy);
    strategy_optimize(&strategy, run->module->program);
    return run;
}

static bool agrees(const char *program, StrategyKind kind, uint64_t stride, const Run *plain, const char *expected)
{
    g_autoptr(Run) run = run_optimized(program, "result", kind);
    native_set_patience(run->machine, stride % 2 ? FEW_CALLS : 0);
    g_autofree char *outcome = run_outcome(run, (uint64_t)STEPS * STEPS_FACTOR, stride);
    const char *error = strstr(expected, "error: ");
    bool same = outcome && (error ? strncmp(outcome, expected, (size_t)(error - expected) + strlen("error: ")) == 0
                                  : strcmp(outcome, expected) == 0);
    for (unsigned i = 0; i < MARKS && !error; i++)
        same &= kind == STRATEGY_LAZY ? run->marks[i] == plain->marks[i] : run->marks[i] <= plain->marks[i];
    if (!same)
        fprintf(stderr, "\nwithout the optimizer: %s\nwith it: %s\n", expected, outcome ? outcome : "no answer");
    return same;
}

static void compare_on(char *(*generate)(GRand *))
{
    unsigned values = 0;
    for (guint32 seed = first_seed; seed < first_seed + programs; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *program = generate(random);
        g_autoptr(Run) plain = run_new(program, "result", strategy_default(STRATEGY_LAZY));
        g_autofree char *expected = run_outcome(plain, STEPS, UNLIMITED);
        if (!expected || strstr(expected, "depends on itself"))
            continue;
        values += !strstr(expected, "error");
        if (!agrees(program, STRATEGY_LAZY, seed % 2 ? UNLIMITED : 7, plain, expected) ||
            !agrees(program, STRATEGY_AUTO, UNLIMITED, plain, expected)) {
            fprintf(stderr, "seed %u:\n%s", seed, program);
            CU_FAIL_FATAL("the optimizer changes what a program does");
        }
    }
    CU_ASSERT(values > programs / 5);
}

static void random_programs_agree(void)
{
    compare_on(generate_program);
}

static void random_pipelines_agree(void)
{
    compare_on(generate_pipeline);
}

static uint64_t optimized_steps(const char *program, const char *expression, const char *expected)
{
    g_autoptr(Run) run = run_optimized(program, expression, STRATEGY_LAZY);
    g_autofree char *outcome = run_outcome(run, STEPS, UNLIMITED);
    CU_ASSERT(g_strcmp0(outcome, expected) == 0);
    return machine_counters(run->machine)->steps;
}

static void a_pipeline_is_one_loop(void)
{
    const char *program =
        "f, g :: Int -> Int\n"
        "f n = sum (map (* 2) (filter even [x + 1 | x <- [1 .. n]]))\n"
        "g n = go 0 1 where\n"
        "  go s x = if x > n then s else let y = x + 1 in go (if even y then s + y * 2 else s) (x + 1)";
    CU_ASSERT(optimized_steps(program, "f 1000", "501000") <= optimized_steps(program, "g 1000", "501000"));
}

static void each_call_of_a_named_function_is_a_step(void)
{
    const char *program = "double :: Int -> Int\ndouble x = x + x";
    CU_ASSERT_EQUAL(optimized_steps(program, "sum (map double [1 .. 1000])", "1001000"),
                    optimized_steps(program, "sum (map (\\x -> x + x) [1 .. 1000 :: Int])", "1001000") + 1000);
}

int main(int count, char **arguments)
{
    if (count == 3) {
        first_seed = (guint32)strtoul(arguments[1], NULL, 10);
        programs = (guint32)strtoul(arguments[2], NULL, 10);
    }
    heap_enter();
    CU_TestInfo tests[] = {
        UNIT_TEST(random_programs_agree),
        UNIT_TEST(random_pipelines_agree),
        UNIT_TEST(a_pipeline_is_one_loop),
        UNIT_TEST(each_call_of_a_named_function_is_a_step),
        CU_TEST_INFO_NULL,
    };
    return unit_run("optimizer", tests);
}
