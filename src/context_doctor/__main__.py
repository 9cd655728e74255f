"""The process's entry point."""

import gc
import sys


def run() -> None:
    # Starting up makes many objects and no garbage, and the exit frees them all at once.
    gc.set_threshold(100_000)
    from context_doctor.cli import main

    status = main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
