"""The process's entry point."""

import gc
import os


def run() -> None:
    gc.set_threshold(100_000)  # Starting up makes many objects and no garbage.
    from context_doctor.cli import main

    # `main` has flushed the output. A normal exit would free every object and the tokenizer's
    # table, which takes a twentieth of an audit's time.
    os._exit(main())


if __name__ == "__main__":
    run()
