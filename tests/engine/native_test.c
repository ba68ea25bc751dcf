// Programs give the same results, errors and counters with their functions compiled as with none.
// To try more random ones: native_test FIRST_SEED COUNT
#include <stdlib.h>
#include <string.h>

#include "strategies/native/native.h"
#include "tests/engine/generator.h"
#include "tests/engine/running.h"
#include "tests/support/unit.h"

enum { RANDOM_STEPS = 30000, WRITTEN_STEPS = 3000000, FEW_CALLS = 3 };

static guint32 first_seed = 1;
static guint32 programs = 12;

// How an evaluation has ended, and all that it has counted.
static char *account_of(const char *program, StrategyKind kind, uint64_t patience, uint64_t steps, uint64_t stride)
{
    Strategy strategy = strategy_default(kind);
    strategy.share = kind == STRATEGY_PARTIAL ? (const char *const[]){"f0:1", "f1:1,3", NULL} : NULL;
    g_autoptr(Run) run = run_new(program, "result", strategy);
    native_set_patience(run->machine, patience);
    g_autofree char *outcome = run_outcome(run, steps, stride);
#ifdef __x86_64__
    if (patience != FEW_CALLS)
        CU_ASSERT_EQUAL(native_compilations(run->machine) > 0, patience == 0);
#endif
    g_autofree char *counters = counters_to_json(machine_counters(run->machine));
    GString *account = g_string_new(NULL);
    g_string_printf(account, "%s\n%s\n", outcome ? outcome : "stopped", counters);
    for (unsigned i = 0; i < MARKS; i++)
        g_string_append_printf(account, " %u", (unsigned)run->marks[i]);
    return g_string_free(account, FALSE);
}

// It is compiled at once, and also after a few calls, so that compiled and interpreted frames lie on each other.
static bool agrees(const char *program, StrategyKind kind, uint64_t steps, uint64_t stride)
{
    g_autofree char *interpreted = account_of(program, kind, UNLIMITED, steps, stride);
    for (uint64_t patience = 0; patience <= FEW_CALLS; patience += FEW_CALLS) {
        g_autofree char *compiled = account_of(program, kind, patience, steps, stride);
        if (strcmp(interpreted, compiled) != 0) {
            fprintf(stderr, "\n%s\nunder %s, interpreted:\n%s\ncompiled after %u calls:\n%s\n", program,
                    strategy_name(kind), interpreted, (unsigned)patience, compiled);
            return false;
        }
    }
    return true;
}

static void random_programs_agree(void)
{
    for (guint32 seed = first_seed; seed < first_seed + programs; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *program = generate_program(random);
        for (StrategyKind kind = STRATEGY_NAME; kind < STRATEGY_COUNT; kind++) {
            uint64_t stride = g_rand_boolean(random) ? UNLIMITED : (uint64_t)g_rand_int_range(random, 7, 60);
            CU_ASSERT_FATAL(agrees(program, kind, RANDOM_STEPS, stride));
        }
    }
}

static void check_written(const char *program)
{
    g_autofree char *account = account_of(program, STRATEGY_LAZY, 0, WRITTEN_STEPS, UNLIMITED);
    CU_ASSERT_FALSE(g_str_has_prefix(account, "stopped") || strstr(account, "error"));
    CU_ASSERT(agrees(program, STRATEGY_LAZY, WRITTEN_STEPS, UNLIMITED));
    CU_ASSERT(agrees(program, STRATEGY_LAZY, WRITTEN_STEPS, 23));
    CU_ASSERT(agrees(program, STRATEGY_AUTO, WRITTEN_STEPS, UNLIMITED));
}

static void integers_agree_at_their_edges(void)
{
    check_written(
        "edges :: [Integer]\n"
        "edges = [s * (2 ^ e + d) | s <- [1, -1], e <- [0, 3, 31, 62], d <- [-1, 0, 1]]\n"
        "by :: Integer -> [Integer]\n"
        "by x = [x `div` 8, x `mod` 8, x `quot` 7, x `rem` 7, x `div` 1000003, x `mod` 1000003, x `div` 1,\n"
        "        x `mod` (-3), x `div` 4611686018427387903, x * 3, x + 4000000000, x - 1]\n"
        "both :: Integer -> Integer -> [Integer]\n"
        "both x y = [x + y, x - y, x * y] ++ if y == 0 then [] else [div x y, mod x y, quot x y, rem x y]\n"
        "hash :: Int -> Int -> Int\n"
        "hash 0 h = h\n"
        "hash n h = hash (n - 1) $! h * 31 + n\n"
        "result = (map by edges, [both x y | x <- edges, y <- edges], [x < y | x <- edges, y <- edges], hash 99 1)\n");
}

static void wide_integers_agree(void)
{
    check_written("import Data.Bits\n"
                  "edges :: [Int]\n"
                  "edges = [minBound, minBound + 1, -(2 ^ 62) - 1, -(2 ^ 62), -3, 1, 2 ^ 62 - 1, 2 ^ 62, maxBound]\n"
                  "mix :: Int -> Int -> [Int] -> Int\n"
                  "mix h _ [] = h\n"
                  "mix h d (x : xs) = let g = h * 6364136223846793005 + x in g `seq`\n"
                  "  if g `mod` 3 == 0 then (mix $! (g `xor` d) - g `quot` 8) d xs\n"
                  "  else (mix $! if g `rem` d > 0 then g `div` d else g .&. h) d xs\n"
                  "later :: Int -> Int -> [Int]\n"
                  "later x y = [x + y, x - y, x * y + 1, x `div` 10, (x + y) `mod` 7, x `quot` y]\n"
                  "result = ([mix 1 d (map (* 3) (edges ++ [1 .. 40])) | d <- edges],\n"
                  "          [later x y | x <- edges ++ map (+ 1) edges, y <- edges])\n");
}

static void reals_agree_unboxed_and_boxed(void)
{
    check_written("orbit :: Int -> Double -> Double -> Double -> Double\n"
                  "orbit 0 x y c = x + y + c\n"
                  "orbit n x y c | x * x + y * y > 4 = orbit (n - 1) (y / 9) (x / 7) c\n"
                  "              | otherwise = orbit (n - 1) (x * x - y * y + c) (2 * x * y + c) c\n"
                  "twice :: Int -> Float -> Float -> [Float]\n"
                  "twice 0 a b = [a, b]\n"
                  "twice n a b = let c = a / 3 + b in c `seq` twice (n - 1) c c\n"
                  "odd' :: [Double]\n"
                  "odd' = [0 / 0, 1 / 0, -0.0, 0, 1.5]\n"
                  "order :: Double -> Double -> [Int]\n"
                  "order x y = [1 | x < y] ++ [2 | x <= y] ++ [3 | x == y] ++ [4 | x /= y] ++ [5 | x > y]\n"
                  "  ++ [6 | x >= y]\n"
                  "result = (orbit 3000 0 0 0.4, twice 50 1 0.1, [order x y | x <- odd', y <- odd'],\n"
                  "          take 40 (scanl (\\a b -> a * 0.5 + b) 0 (iterate (+ 0.25) (1 :: Double))))\n");
}

static void simple_host_functions_agree(void)
{
    check_written("import Data.Bits\n"
                  "import Data.Char\n"
                  "mix :: Int -> Int -> Double -> (Int, Double)\n"
                  "mix n h r | n == 0 = (h, r)\n"
                  "          | h /= 0 && r > 0 = (mix (n - 1) $! (h * 5 `xor` n) .|. (h .&. 12))\n"
                  "              $! sqrt (r + fromIntegral (n * n)) + fromIntegral (h + 1) * 0\n"
                  "next :: Char -> Char\n"
                  "next c | c > 'a' = let d = chr (ord c + 1) in d `seq` if d > 'z' then 'b' else d\n"
                  "result = (mix 200 (-7) 1, take 60 (iterate next 'b'), map (ord . next) ['x' .. '\\300'])\n");
}

static void wide_calls_and_nodes_agree(void)
{
    check_written("data Wide = Wide Int Int Int Int Int Int Int Int Int Int Int Int Int Int Int Int Int\n"
                  "  deriving (Eq, Ord, Show)\n"
                  "turn :: Int -> Int -> Int -> Int -> Int -> Int -> Int -> Int -> Int -> Int -> Wide\n"
                  "turn 0 a b c d e f g h i = Wide a b c d e f g h i a b c d e f g h\n"
                  "turn n a b c d e f g h i = turn (n - 1) i a b c d (e + n) g f h\n"
                  "kind :: Char -> Int\n"
                  "kind c = case c of {'a' -> 1; 'z' -> 2; '0' -> 3; '~' -> 4; '\\n' -> 5; '\\999' -> 6; 'Q' -> 7;\n"
                  "                    '\\5000' -> 8; _ -> 0}\n"
                  "deep :: Int -> Int\n"
                  "deep n = if n == 0 then 0 else 1 + deep (n - 1)\n"
                  "wides = zipWith ($) (map (\\n -> turn n 1 2 3 4 5 6 7 8) [0 .. 40]) [9 ..]\n"
                  "result = (wides, maximum wides, map kind ['\\0' .. '\\1000'], deep 20000)\n");
}

int main(int count, char **arguments)
{
    if (count == 3) {
        first_seed = (guint32)strtoul(arguments[1], NULL, 10);
        programs = (guint32)strtoul(arguments[2], NULL, 10);
    }
    heap_enter();
    CU_TestInfo tests[] = {UNIT_TEST(integers_agree_at_their_edges),
                           UNIT_TEST(wide_integers_agree),
                           UNIT_TEST(reals_agree_unboxed_and_boxed),
                           UNIT_TEST(simple_host_functions_agree),
                           UNIT_TEST(wide_calls_and_nodes_agree),
                           UNIT_TEST(random_programs_agree),
                           CU_TEST_INFO_NULL};
    return unit_run("native code", tests);
}
