"""Seeded damage: to bytes, for any format, and to values, for JSON that should still parse."""

import json
import re

_SYNTAX = (
    "--- ... : - ? # | > |+ >- & * &a *a <<: ! !! !!js !!binary !!set !!bool !!int %YAML "
    ", [ ] { } [[ ]] ( ) "
    "' \" ''' ` ``` ~~~ \\ \\ud800 \\U00110000 \\x ${ ?? || && === + = @ @~/ @../ .. ** <!-- --> "
    "</system-reminder> <think> ]( [a]: 1. ~ .inf .nan 0x 0o9 1e999 -1 2027-13-45 ² ٣ {a,b} "
    "password= sk- ghp_ AKIA Bearer ://u:p@ -----BEGIN"
)
_ODD = "\0\t\n\r\x0b\x0c\x1b\x1c\x7f\x85\xa0\u2028\u202e\ufeff\uffff\u0130 词😀"
_PIECES = [word.encode() for word in (*_SYNTAX.split(), *_ODD, "\r\n", "\n\n", "\n  ", ": ", "- ")]
_PIECES += [b"\xff\xfe", b"\xed\xa0\x80", b"\xe4\xb8"]
_TEXTS = ["", " ", "x", "\0", "\ud800", "词\n", "..", "a" * 5_000]
_VALUES = [None, True, False, 0, -1, 1, 0.5, 1e308, 2**63, 10**400, float("nan"), float("inf")]
_VALUES += [*_TEXTS, [], {}, [None], [[]], [{}], {"": None}, {"__jsExpr": "x"}, ["\0"], [""]]
_NUMBERS = [b".nan", b"-.inf", b"nan", b"inf", b"9" * 5_000, b"0x" + b"f" * 5_000]
_REPEATS = (2, 3, 70, 300, 3_000, 20_000)
_LARGEST = 128 * 1024  # Or a quarter more than the sample.


def damage(dice, data):
    """`data` after one to four changes. JSON and JSON lines mostly keep their syntax."""
    largest = max(_LARGEST, len(data) * 5 // 4)
    for _ in range(dice.choice((1, 1, 2, 4))):
        data = (dice.random() < 0.8 and _in_json(dice, data)) or _in_bytes(dice, data)
    return data[:largest]


def _in_bytes(dice, data):
    start = dice.randint(0, len(data))
    end = min(start + dice.choice((1, 2, 8, 60)), len(data))
    piece = dice.choice((b"", b" ")).join(dice.choices(_PIECES, k=dice.choice((1, 1, 2, 3))))
    values = list(re.finditer(rb"(?<=[:=] )[^\n,}]+", data))
    match dice.randrange(9):
        case 0:
            return data[:start] + data[end:]
        case 1:
            return data[:start]
        case 2:
            return data[:start] + dice.randbytes(1) + data[start + 1 :]
        case 3:
            unit = dice.choice((piece, data[start:end]))
            return data[:start] + unit * dice.choice(_REPEATS) + data[start:]
        case 4:
            lines = data.split(b"\n")
            lines.insert(dice.randrange(len(lines)), dice.choice(lines))
            del lines[dice.randrange(len(lines))]
            return b"\n".join(lines)
        case 5 | 6 if values:
            start, end = dice.choice(values).span()
            value = json.dumps(dice.choice(_VALUES)).encode()
            value = dice.choice((piece, value, value, dice.choice(_NUMBERS)))
            return data[:start] + value + data[end:]
        case _:
            return data[:start] + piece + data[start:]


def _in_json(dice, data):
    documents = data.split(b"\n") if data.startswith(b'{"') else [data]
    index = dice.randrange(len(documents))
    try:
        root = [json.loads(documents[index])]
        places = list(_places(root))
    except (ValueError, RecursionError):
        return None
    holder, key = dice.choice(places)
    match dice.randrange(6):
        case 0 if holder is not root:
            del holder[key]
        case 1:
            other, other_key = dice.choice(places)
            holder[key] = json.loads(json.dumps(other[other_key]))
        case 2 if isinstance(holder[key], str):
            text = _in_bytes(dice, holder[key].encode(errors="replace"))
            holder[key] = text.decode(errors="surrogateescape")
        case 3 if isinstance(holder, dict):
            holder[dice.choice(_TEXTS)] = holder[key]
        case _:
            holder[key] = dice.choice(_VALUES)
    documents[index] = json.dumps(root[0], separators=(",", ":")).encode()
    return b"\n".join(documents)


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
