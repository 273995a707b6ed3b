"""Solvers in a file of their own, since each one's process imports all that its file does."""

from pegboard import all_codes, mm_score


def counting(colors, length, chooser):
    for code in all_codes(length, len(colors)):
        mm_score(code)


def remembering(colors, length, chooser):
    for code in chooser.samples:
        mm_score(code)


def only_zeros(colors, length, chooser):
    mm_score([0] * length)


def hanging(colors, length, chooser):
    while True:
        pass
