"""Gives remembered codes a share of the model, where a chooser has more favourites than habits could hold."""

import math
from dataclasses import replace

import numpy as np
from bias_model import Model, keys_of, likeliest_shares, recall_logs, red_counts

DOUBT = 0.5  # the number of samples' worth of belief that the next code will follow no habit at all
MOST_OFFERS = 130_000  # pegs times colours times the samples that are compared, each with each
MOST_COMPARED = 2000
FOLDS = 5
PRICE, WORTHWHILE = 10, 0.02  # nats in all, and nats a code beyond that
SMUDGES = 0.02, 0.05, 0.1, 0.15, 0.22, 0.3, 0.4
NEARNESS = 1, 0.85, 0.75, 0.6  # the share of their pegs in which two samples may be one favourite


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
    tried = []
    for least in {math.ceil(share * model.pegs) for share in NEARNESS}:
        counts = np.empty((len(codes), model.pegs + 1))
        for fold in range(FOLDS):
            counts[folds == fold] = red_counts(codes[folds == fold], restored(codes[folds != fold], least))
        tried += [(*mixed_in(logs, recall_logs(counts, each, model.colors)), each, least) for each in SMUDGES]
    gain, share, smudge, least = max(tried)
    remembered = restored(codes, least)
    return gain, replace(model, shares=model.shares * (1 - share), remembered=remembered, smudge=smudge)


def restored(codes: np.ndarray, least: int) -> np.ndarray:
    """Each code with its smudges voted out, by the codes that agree with it on at least so many pegs."""
    has = codes[:, :, None] == np.arange(codes.max() + 1)
    flat = has.reshape(len(codes), -1).astype(np.float32)
    votes = (flat @ flat.T >= least).astype(np.float32) @ flat + flat / 2  # a tie leaves a peg as it is
    return votes.reshape(has.shape).argmax(axis=2).astype(np.int16)


def mixed_in(logs: np.ndarray, recalled: np.ndarray) -> tuple[float, float]:
    """The nats a code that a memory adds to the habits, and its likeliest share."""
    share = min(likeliest_shares(np.array([logs, recalled]))[1], 1 - DOUBT / len(logs))
    gains = np.logaddexp(logs + math.log1p(-share), recalled + math.log(share)) - logs
    return (gains.sum() - PRICE) / len(logs), share
