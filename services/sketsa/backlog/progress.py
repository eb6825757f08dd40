"""The progress bar."""

import sys

from tqdm import tqdm


def progress_bar(label: str, total: int | None = None, done: int = 0) -> tqdm:
    counted = "{desc}: {n:,}"
    with_time_left = "{desc}: {percentage:3.0f}%|{bar}| {n:,} of {total:,}, {remaining} left, {rate_noinv_fmt}{postfix}"
    return tqdm(
        desc=label,
        total=total,
        initial=done,
        unit="",
        smoothing=0.05,
        bar_format=with_time_left if total else counted,
        # A log file needs fewer updates than a screen.
        mininterval=0.2 if sys.stderr.isatty() else 10,
    )
