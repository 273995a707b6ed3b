"""Gives remembered codes a share of the model, where a chooser has more favourites than habits could hold."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bias_kin import WIDENINGS, restored
from bias_model import Model, keys_of, likeliest_shares, recall_logs, red_counts

DOUBT = 0.5  # the number of samples' worth of belief that the next code will follow no habit at all
MOST_OFFERS = 130_000  # pegs times colours times the samples that are compared, each with each
MOST_COMPARED = 2000
MOST_WIDENED = 4  # times as many codes as may be compared
FOLDS = 5
PRICE, WORTHWHILE = 10, 0.02  # nats in all, and nats a code beyond that
SMUDGES = 0.02, 0.05, 0.1, 0.15, 0.22, 0.3, 0.4
NEARNESS = 1, 0.85, 0.75, 0.6  # the share of their pegs in which two samples may be one favourite


class Trial(NamedTuple):
    gain: float  # nats a code
    share: float
    smudge: float
    memories: list[np.ndarray]  # one for each fold, made without it


def with_memory(model: Model, codes: np.ndarray) -> Model:
    """Remember the samples if they recur, exactly or nearly, more often than the habits can explain."""
    logs = model.log_chances(codes)
    gain, best = max(exact(model, codes, logs), smudged(model, codes, logs), key=lambda each: each[0])
    return best if gain > WORTHWHILE else model


def exact(model: Model, codes: np.ndarray, logs: np.ndarray) -> tuple[float, Model]:
    """The samples as they are, and the nats a code that they gain. Each is foretold by the others alone."""
    _, kinds, times = np.unique(keys_of(codes), return_inverse=True, return_counts=True)
    with np.errstate(divide="ignore"):
        gain, share = mixed_in(logs, np.log((times[kinds] - 1) / (len(codes) - 1)))
    return gain, replace(model, shares=model.shares * (1 - share), remembered=codes)


def smudged(model: Model, codes: np.ndarray, logs: np.ndarray) -> tuple[float, Model]:
    """Favourites that come with some pegs drawn anew. Each fifth of the samples is foretold by the rest."""
    count = min(MOST_OFFERS // (model.pegs * model.colors), MOST_COMPARED)
    codes, logs = codes[:count], logs[:count]
    folds = np.arange(len(codes)) % FOLDS
    known = [codes[folds != fold] for fold in range(FOLDS)]

    def tried(memories: list[np.ndarray]) -> Trial:
        counts = np.empty((len(codes), model.pegs + 1))
        for fold, memory in enumerate(memories):
            counts[folds == fold] = red_counts(codes[folds == fold], memory)
        found = [(*mixed_in(logs, recall_logs(counts, each, model.colors)), each) for each in SMUDGES]
        return Trial(*max(found), memories)

    trials = {nearness: tried([restored(each, nearness) for each in known]) for nearness in NEARNESS}
    nearness, best = max(trials.items(), key=lambda each: each[1].gain)
    remembered = restored(codes, nearness)
    for widen in WIDENINGS if best.gain > 0 else []:
        if len(wider := widen(remembered, model.colors)) <= MOST_WIDENED * count:
            trial = tried([widen(memory, model.colors) for memory in best.memories])
            if trial.gain > best.gain + WORTHWHILE:
                best, remembered = trial, wider
    shares = model.shares * (1 - best.share)
    return best.gain, replace(model, shares=shares, remembered=remembered, smudge=best.smudge)


def mixed_in(logs: np.ndarray, recalled: np.ndarray) -> tuple[float, float]:
    """The nats a code that a memory adds to the habits, and its likeliest share."""
    share = min(likeliest_shares(np.array([logs, recalled]))[1], 1 - DOUBT / len(logs))
    gains = np.logaddexp(logs + math.log1p(-share), recalled + math.log(share)) - logs
    return (gains.sum() - PRICE) / len(logs), share
