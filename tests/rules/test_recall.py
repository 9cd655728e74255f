"""How many seeded copies of real paragraphs the rules find. `pytest -s` prints the figures."""

import random
import re
import tarfile

import pytest

from context_doctor.core.blocks import split_blocks
from tests.rules.contexts import file, find

SEED = 1
HAN = "[\u4e00-\u9fff]"
# An English word outside code, or two Chinese characters: what one edit changes.
UNIT = {"en": r"(?<![^\s])[A-Za-z]+(?![^\s,.:;])", "zh": f"{HAN}{{2}}"}
SPACE = {"en": " ", "zh": ""}
AFFIRMATION = {
    "en": (r"\b(?:Never|never|Do not|do not)\b", "always"),
    "zh": ("不要|禁止|不得|严禁", "必须"),
}


@pytest.fixture(scope="module")
def paragraphs(corpus):
    """By language, every distinct paragraph or list item of ten words or more, with its file."""
    found = {"en": {}, "zh": {}}
    for path in sorted(corpus.glob("*.tar.gz")):
        with tarfile.open(path) as archive:
            for member in archive:
                if member.isfile() and member.name.endswith(("/AGENTS.md", "/CLAUDE.md")):
                    blocks = split_blocks(archive.extractfile(member).read().decode())
                    for n, block in enumerate(blocks):
                        language = "zh" if re.search(HAN, block.text) else "en"
                        prose = block.kind in ("paragraph", "item") and "```" not in block.text
                        if prose and len(units(block.text, language)) >= 10:
                            around = "\n\n".join(b.text for b in blocks[max(0, n - 10) : n + 10])
                            found[language].setdefault(block.text.strip(), around)
    return found


def units(text, language):
    outside_code = re.sub("`[^`]*`", lambda code: "\0" * len(code[0]), text)
    return list(re.finditer(UNIT[language], outside_code))


def reworded(text, language, vocabulary, chance):
    """Replace, drop or add a word at one place in ten, and at least at one."""
    places = units(text, language)
    chosen = chance.sample(places, max(1, round(len(places) / 10)))
    for place in sorted(chosen, key=lambda match: -match.start()):
        word = chance.choice(vocabulary)
        new = chance.choice([word, "", place[0] + SPACE[language] + word])
        text = text[: place.start()] + new + text[place.end() :]
    return text


def rule_for(copy, around, *, same_file):
    """The rule that reports `copy`, put in a later section of the file or in a nested file."""
    if same_file:
        before = f"{around}\n\n# More\n\n"
        files, line = [file("AGENTS.md", before + copy)], before.count("\n") + 1
    else:
        files, line = [file("AGENTS.md", around), file("app/AGENTS.md", copy)], 1
    here = [f.rule for f in find(*files) if (f.path, f.line) == (files[-1].path, line)]
    return next((rule for rule in here if rule.endswith(("-copy", "-paragraph"))), None)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_nine_in_ten_edited_copies_are_found(paragraphs, language):
    chance = random.Random(SEED)
    population = list(paragraphs[language].items())
    sample = chance.sample(population, min(len(population), 300))
    vocabulary = [unit[0] for text, _ in sample for unit in units(text, language)]

    found = sum(
        bool(rule_for(reworded(text, language, vocabulary, chance), around, same_file=n % 2))
        for n, (text, around) in enumerate(sample)
    )

    print(f"\nedited copies, {language}: {found} of {len(sample)}")
    assert found >= 0.9 * len(sample) > 0


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("change", ["negation", "number", "command"])
def test_nine_in_ten_contradictions_are_reported_as_conflicts(paragraphs, language, change):
    pattern, new = {
        "negation": AFFIRMATION[language],
        "number": (r"(?<=[^\n] )[0-9]+(?= )", lambda number: str(int(number[0]) + 1)),
        "command": (r"(?<=`)(?:pnpm|npm|bun|uv|make|git)(?= )", "just"),
    }[change]
    fitting = [pair for pair in paragraphs[language].items() if re.search(pattern, pair[0])]
    sample = random.Random(SEED).sample(fitting, min(len(fitting), 100))

    found = sum(
        rule_for(re.sub(pattern, new, text, count=1), around, same_file=n % 2) == "conflicting-copy"
        for n, (text, around) in enumerate(sample)
    )

    print(f"\n{change}, {language}: {found} of {len(sample)}")
    assert found >= 0.9 * len(sample) > 0
