"""The message updates of belief propagation, compiled by Numba.

Every update has the same three steps. Divide the factor's old message out of a variable's weights, which
leaves what the other factors say. Work out the new message from that. Multiply it in. A message moves only
part of the way to its new value, which is called *damping*: without it the messages would oscillate.

`weights` is always [peg, colour], and `sums` holds the sum of each of its rows.

Read more: start with `factor_graph`, which says what the messages mean and names a text on the method.
"""

import numpy as np

from compiling import njit

DOUBT = 1e-4  # no single message rules anything out, so that a mistake can be undone
TINY = 1e-100


@njit(fastmath=True)
def sum_of_others(row: np.ndarray, left_out: int) -> float:
    """The sum of a row, without one of its entries."""
    total = 0.0
    for index in range(len(row)):
        total += row[index] if index != left_out else 0.0
    return total


@njit(fastmath=True, error_model="numpy")
def update_sum(
    weights: np.ndarray, sums: np.ndarray, guess: np.ndarray, likelihoods: np.ndarray, messages: np.ndarray
) -> np.ndarray:
    """Update the messages from a factor on a guess's reds, exactly, by the forward-backward algorithm.

    likelihoods[n] is how well n reds would suit the factor, and its last entry stands for all larger n too.
    A message is a ratio: how much better the factor is suited if that peg is a hit than if it is a miss.
    Returns the probability of each n, according to the other factors.
    """
    pegs, last = np.uint64(len(guess)), np.uint64(len(likelihoods) - 1)  # unsigned indices are faster
    one = np.uint64(1)
    hits = np.empty(pegs)
    # ahead[peg, n]: the expected likelihood, if the pegs before this one gave n reds.
    ahead = np.empty((pegs + one, last + one))
    for n in range(last + one):
        ahead[pegs, n] = likelihoods[n]
    for peg in range(len(guess) - 1, -1, -1):
        weight = weights[peg, guess[peg]]
        sums[peg] -= weight  # for now, of the other colours only
        if sums[peg] < 1e-6 * weight:  # what the subtraction leaves may be mostly rounding error
            sums[peg] = sum_of_others(weights[peg], guess[peg])
        hit = hits[peg] = weight / (weight + sums[peg] * messages[peg])
        row = np.uint64(peg)
        for n in range(last):
            ahead[row, n] = (1 - hit) * ahead[row + one, n] + hit * ahead[row + one, n + one]
        ahead[peg, last] = likelihoods[last]

    # behind[n]: the probability that the pegs before this one give n reds.
    behind = np.zeros(last + one)
    behind[0] = 1
    for peg in range(pegs):
        hit, carried = hits[peg], 0.0
        if_miss = if_hit = behind[last] * likelihoods[last]
        for n in range(last):
            before = behind[n]
            if_miss += before * ahead[peg + one, n]
            if_hit += before * ahead[peg + one, n + one]
            behind[n], carried = (1 - hit) * before + carried, hit * before
        behind[last] += carried
        floor = DOUBT * (if_miss + if_hit) + TINY**2
        change = np.sqrt((if_hit + floor) / ((if_miss + floor) * messages[peg]))  # the root damps it
        messages[peg] *= change
        weights[peg, guess[peg]] *= change
        sums[peg] += weights[peg, guess[peg]]
    return behind


@njit
def update_reds(
    weights: np.ndarray,
    sums: np.ndarray,
    guesses: np.ndarray,
    reds: np.ndarray,
    messages: np.ndarray,
    order: np.ndarray,
) -> None:
    """Update the messages from each reply's reds to the pegs."""
    for turn in order:
        likelihoods = np.zeros(reds[turn] + 2)
        likelihoods[reds[turn]] = 1
        update_sum(weights, sums, guesses[turn], likelihoods, messages[turn])


@njit
def update_counts(
    weights: np.ndarray, sums: np.ndarray, count_logs: np.ndarray, widths: np.ndarray, messages: np.ndarray
) -> np.ndarray:
    """Update the messages from each colour's count to the pegs. Returns the weights [colour, count].

    A colour's count is the number of reds that a guess of only that colour would get.
    """
    count_weights = np.zeros(count_logs.shape)
    guess = np.empty(len(weights), np.uint16)
    for color in range(len(widths)):
        largest = -np.inf
        for count in range(widths[color]):
            largest = max(largest, count_logs[color, count])
        likelihoods = np.empty(widths[color])
        for count in range(widths[color]):
            likelihoods[count] = max(np.exp(count_logs[color, count] - largest), TINY)
        guess.fill(color)
        from_pegs = update_sum(weights, sums, guess, likelihoods, messages[color])
        for count in range(widths[color]):
            count_weights[color, count] = likelihoods[count] * (from_pegs[count] + 1e-30)
    return count_weights


@njit(fastmath=True, error_model="numpy")
def update_totals(
    count_weights: np.ndarray,
    count_logs: np.ndarray,
    widths: np.ndarray,
    guess_counts: np.ndarray,
    totals: np.ndarray,
    messages: np.ndarray,
    order: np.ndarray,
    noise: float,
) -> None:
    """Update the messages from each reply's total to the counts, by a normal approximation.

    Each colour adds min(its count, the guess's count) to a total, and the sum of many such terms is nearly
    normal. A colour that is guessed three times has messages for the counts 0, 1 and 2, each relative to
    "3 or more". So a reply has as many messages as pegs, and they are stored colour by colour.
    """
    colors = len(widths)
    means, variances = np.zeros(colors), np.zeros(colors)  # of each colour's term
    for turn in order:
        slot, surplus, variance = 0, float(totals[turn]), noise
        for color in range(colors):
            guessed = guess_counts[turn, color]
            if guessed == 0:
                continue
            mass, shortfall, squares = TINY**2, 0.0, 0.0
            for count in range(guessed, widths[color]):
                mass += count_weights[color, count]
            for count in range(guessed):
                weight = count_weights[color, count] * np.exp(-messages[turn, slot + count])
                mass += weight
                shortfall += weight * (guessed - count)
                squares += weight * (guessed - count) ** 2
            means[color] = guessed - shortfall / mass
            variances[color] = squares / mass - (shortfall / mass) ** 2
            surplus -= means[color]
            variance += variances[color]
            slot += guessed
        slot = 0
        for color in range(colors):
            guessed = guess_counts[turn, color]
            needed = surplus + means[color]  # the term that would make the total right
            for count in range(guessed):
                log_ratio = (
                    ((needed - guessed) ** 2 - (needed - count) ** 2) / (variance - variances[color]) / 2
                )
                change = (min(max(log_ratio, -30), 30) - messages[turn, slot]) / 2  # halving damps it
                messages[turn, slot] += change
                count_logs[color, count] += change
                count_weights[color, count] = min(count_weights[color, count] * np.exp(change), 1 / TINY)
                slot += 1
