"""A made-up monorepo with as many instruction files as asked for."""

import random


def instruction_files(count):
    """Names and texts. Teams hold services, which hold modules; a few files are very long."""
    dice = random.Random(count)
    folders = [""]
    while len(folders) < count:
        above = dice.choice([f for f in folders[: 1 + len(folders) // 8] if f.count("/") < 3])
        above = above if len(folders) > 12 else ""
        kind = ("team", "service", "module")[above.count("/")]
        folders.append(f"{above}{kind}-{len(folders)}/")

    def text(n):
        lines = 400 if n % 97 == 96 else dice.randint(1, 6)
        return "".join(
            f"## {title}\n\n"
            + "".join(f"Step {n}.{k} of {title} comes next.\n" for k in range(lines))
            for title in dice.sample(["Build", "Tests", "Style", "Release", "Pitfalls"], 3)
        )

    return {f"{folder}AGENTS.md": text(n) for n, folder in enumerate(folders)}
