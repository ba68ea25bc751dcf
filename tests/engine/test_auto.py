"""What `auto` finds to share, and that evaluating ahead of need shows in nothing but the count of steps."""

import json
import re
from pathlib import Path

import pytest

# Each takes more than a billion steps lazily. The values are the program, what it prints, and the most steps.
NAIVE = {
    "take and drop": (
        """
        chain [_, _] = 0
        chain ds = minimum [cost k | k <- [1 .. length ds - 2]]
          where cost k = chain (take (k + 1) ds) + chain (drop k ds) + head ds * ds !! k * last ds
        main = print (chain (replicate 30 2))
        """,
        28 * 8,
        1_500_000,
    ),
    "init": (
        """
        longest [] = 0
        longest [_] = 1
        longest s | head s == last s = 2 + longest (init (tail s))
                  | otherwise = max (longest (init s)) (longest (tail s))
        main = print (longest ([1 .. 50] ++ [20, 10]))
        """,
        5,
        1_000_000,
    ),
    "splitAt": (
        """
        trees [_] = 1
        trees w = sum [trees l * trees r | k <- [1 .. length w - 1], let (l, r) = splitAt k w]
        main = print (trees [1 .. 25])
        """,
        1289904147324,
        1_000_000,
    ),
    "a tuple of sums": (
        """
        c (n, k) = if k == 0 || k == n then 1 else c (n - 1, k - 1) + c (n - 1, k)
        main = print (c (60, 30))
        """,
        118264581564861424,
        100_000,
    ),
    "lazy fields": (
        """
        data T = Leaf Int | Fork T T
        grow n = if n == 0 then Leaf 1 else Fork (grow (n - 1)) (bump (grow (n - 1)))
        bump (Leaf x) = Leaf (1 - x)
        bump (Fork a b) = Fork (bump a) (bump b)
        total (Leaf x) = x
        total (Fork a b) = total a + total b
        main = print (total (grow 60))
        """,
        2**59,
        1_000_000,
    ),
    "an accumulator": (
        """
        best [] _ got = got
        best (w : rest) room got | w > room = best rest room got
                                 | otherwise = max (best rest room got) (best rest (room - w) (got + 1))
        main = print (best (concat (replicate 20 [1, 2, 3])) 60 0)
        """,
        40,
        2_000_000,
    ),
}


@pytest.mark.parametrize("name", NAIVE)
def test_arguments_that_are_built_lazily_are_shared(atonce, write, name):
    source, printed, most = NAIVE[name]
    assert atonce("run", write("naive.hs", source), "--max-steps", most).stdout == f"{printed}\n"


UNNEEDED = """
    spin n = spin (n + 1)
    deep n = 1 + deep (n + 1)
    squares n = squares $! n * n
    paths (n, junk) = if n < 2 then 1 else (paths (n - 1, junk) + paths (n - 2, junk)) `mod` 10007
    answer = paths (300, {junk})
    main = print answer
"""


@pytest.mark.parametrize(
    "junk", ['error "never"', "1 `div` 0", "spin 0", "deep 0", "squares 3", "[1 ..]", "cycle [1, 2]", "answer"]
)
def test_a_part_that_is_never_needed_does_no_harm(atonce, write, junk):
    before, after = 1, 1
    for _ in range(300):
        before, after = after, (before + after) % 10007
    program = write("junk.hs", UNNEEDED.format(junk=junk))
    assert atonce("run", program, "--max-steps", 5_000_000, "--max-memory", "512M").stdout == f"{before}\n"


def test_an_error_met_ahead_of_need_is_raised_when_it_is_needed(atonce, write):
    source = """
        paths (n, junk) = if n < 2 then 1 else (paths (n - 1, junk) + paths (n - 2, junk)) `mod` 10007
        main = let junk = error "needed at last" in print (paths (300, junk) `seq` 1) >> print junk
    """
    done = atonce("run", write("late.hs", source), "--max-steps", 1_000_000, status=1)
    assert (done.stdout, "needed at last" in done.stderr) == ("1\n", True)


def test_input_is_not_read_ahead_of_need(atonce, write):
    source = """
        paths (n, junk) = if n < 2 then 1 else (paths (n - 1, junk) + paths (n - 2, junk)) `mod` 10007
        main = interact (\\input -> paths (300, input) `seq` "done")
    """
    # Reading it would make its first block a key, and count the nodes of that as work.
    quiet, busy = (
        atonce("run", write("in.hs", source), "--stats", "-", "--max-steps", 10**6, stdin=text)
        for text in ("", "x" * 3000)
    )
    assert quiet.stdout == busy.stdout == "done"
    assert json.loads(quiet.stderr)["work"] == json.loads(busy.stderr)["work"]


def test_rows_are_listed_with_their_values(atonce, write):
    source = """
        ways [] n = if n == 2 ^ 70 then 1 else 0
        ways (c : cs) n = ways cs n + ways cs (n + c)
        main = print (ways (replicate 40 1) (2 ^ 70 - 20))
    """
    listing = atonce("rules", write("ways.hs", source), "--all").stdout
    assert listing.startswith("137846528820\n")
    assert f"ways [1, 1, 1, 1] {2**70 - 2} = 6\n".replace(" ", "") in listing.replace(" ", "")


def test_a_full_table_keeps_its_most_useful_rows(atonce, write):
    program = write("fib.hs", "fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)\nmain = print (fib 90)")
    assert atonce("run", program, "--max-rules", 12, "--max-steps", 100_000).stdout == "2880067194370816120\n"


@pytest.mark.parametrize("flags", [["-s", "ultimate"], ["-s", "partial", "--share", "walk:1,2"]], ids=lambda f: f[1])
def test_a_function_that_moves_to_tables_still_ignores_what_it_does_not_read(atonce, write, flags):
    source = """
        walk n junk = if n < 2 then 1 else (walk (n - 1) (2 * junk `mod` 999983) + walk (n - 2) (junk + 1)) `mod` 7
        main = print (foldr (\\n sum -> walk n n `seq` sum + 1) 0 [1 .. 80000])
    """
    assert atonce("run", write("walk.hs", source), *flags, "--max-steps", 5_000_000).stdout == "80000\n"


def counters(atonce, program, *flags):
    return json.loads(atonce("run", program, "--stats", "-", *flags).stderr)


@pytest.mark.parametrize("delay", [0, 300, 450, 600])
def test_calls_that_fail_to_key_within_each_other_count_as_one_failure(atonce, write, delay):
    # The delay decides how large the arguments are when the first calls are observed.
    source = f"""
        data E = Zero | One | Next E | Sum E E | Product E E | Power E E
        expand Zero = Zero
        expand One = One
        expand (Next a) = Sum One (expand a)
        expand (Sum a b) = Sum (expand a) (expand b)
        expand (Product _ Zero) = Zero
        expand (Product a One) = expand a
        expand (Product a (Sum b c)) = expand (Sum (Product a b) (Product a c))
        expand (Product a b) = expand (Product a (expand b))
        expand (Power _ Zero) = One
        expand (Power a One) = expand a
        expand (Power a (Sum b c)) = expand (Product (Power a b) (Power a c))
        expand (Power a b) = expand (Power a (expand b))
        value Zero = 0
        value One = 1
        value (Sum a b) = value b + value a
        answer = value (expand (Power (Next (Next Zero)) (iterate Next Zero !! 24)))
        main = print (sum [1 .. {delay}] `seq` answer)
    """
    assert atonce("run", write("expand.hs", source), "--max-steps", 200_000).stdout == f"{2**24}\n"


def test_calls_that_wait_within_each_other_are_not_all_observed(atonce, write):
    source = """
        append [] ys = ys
        append (x : xs) ys = x : append xs ys
        backwards [] = []
        backwards (x : xs) = append (backwards xs) [x]
        main = print (length (backwards [1 .. 1000]))
    """
    run = counters(atonce, write("backwards.hs", source))
    assert run["work"] < run["steps"] / 50


@pytest.mark.parametrize("flags", [[], ["--no-optimize"]])
@pytest.mark.parametrize("size", [400, 600, 700, 850, 1000])
def test_a_function_that_is_dear_to_observe_does_not_hide_one_that_is_cheap(atonce, write, size, flags):
    # Observing `insert` takes a walk along its list. Unless `below` is shared, the steps are cubic.
    source = f"""
        data N = Z | S N
        below _ Z = False
        below Z (S _) = True
        below (S a) (S b) = below a b
        insert n [] = [n]
        insert n (m : ms) = if below m n then m : insert n ms else n : insert m ms
        upTo Z = [Z]
        upTo (S n) = insert (S n) (upTo n)
        main = print (length (upTo (iterate S Z !! {size})))
    """
    done = atonce("run", write("insert.hs", source), "--max-steps", 15 * size**2, *flags)
    assert done.stdout == f"{size + 1}\n"


@pytest.mark.parametrize("flags", [[], ["--no-optimize"]])
def test_a_table_is_not_kept_if_keying_its_arguments_costs_more_than_it_saves(atonce, flags):
    program = Path(__file__).parents[2] / "bench" / "haskell" / "programs" / "satisfy.hs"
    run = counters(atonce, program, *flags)
    assert run["rules"] < 40_000
    assert run["work"] < run["steps"] / 100


def test_a_thunk_that_is_never_evaluated_does_not_keep_a_table(atonce, write):
    program = write(
        "idle.hs",
        """
        pair n = (n, product [1 .. n])
        total 0 sofar = sofar
        total k sofar = case pair (k `mod` 4) of (a, _) -> total (k - 1) $! sofar + a
        main = print (total 1000000 0)
        """,
    )
    assert counters(atonce, program)["hits"] < 200_000


def test_a_rule_may_swap_arguments_and_leave_the_small_integers(atonce, write):
    source = """
        turn k a b n = if sum [1 .. 30 + k] < 0 then (0, 0) else go (k - 2) b a (n - 1)
        stay k a b n = if sum [1 .. 30 + k] < 0 then (0, 0) else go (k + 1) (a + 1) (b - 3) n
        go k a b n | n == 0 = (a, b) | k < 2 = stay k a b n | otherwise = turn k a b n
        main = print (go 0 (2 ^ 62 - 1000) (1000 - 2 ^ 62) 20000, go 0 (2 ^ 62 + 9000) (2 ^ 62 + 9000) 20001)
    """
    program = write("turns.hs", source)
    assert atonce("run", program).stdout == atonce("run", program, "-s", "lazy").stdout
    assert counters(atonce, program)["hits"] > 50_000


MANY_PROBLEMS = """
odds :: Int -> Int -> Double
odds k n | n < 2 = fromIntegral (k `mod` 2)
         | otherwise = (odds k (n - 1) + odds k (n - 2)) / 2
total :: Int -> Double
total first = sum [odds k 50 | k <- [first .. 6000]]
"""


def test_old_rows_are_forgotten_and_derived_again_at_most_once(atonce, write):
    path = write("many.hs", MANY_PROBLEMS)
    once = atonce("rules", path, "-e", "total 1", "--top", 1, "--stats", "-")
    derived = json.loads(once.stderr.splitlines()[-1])["rules"]
    assert int(re.search(r"1 of (\d+) rules", once.stdout)[1]) < derived / 2
    again = atonce("run", path, "-e", "map total [1, 3, 5]", "--stats", "-")
    assert again.stdout == "[3000.0,2999.0,2998.0]\n"
    assert json.loads(again.stderr)["rules"] < 2.1 * derived
