import pytest

from context_doctor.core.secrets import mask
from tests.rules.contexts import file, find, skill, spots

# Made up, and put together here so that no scanner takes this file for a leak.
NOISE = "q7Zk2Lm9Xv4Rt8Bn3Wc6Hd1Jf5Gs0Py7Ua2Ke9"
SECRETS = [
    ("sk-" + "9f3c1a7e5b2d4086c9e1f7a3b5d20c48", "Use {} for the API."),
    ("sk-" + f"ant-api03-{NOISE}", "密钥是{}，请勿外传。"),
    ("ghp_" + NOISE, "`{}`"),
    ("AKIA" + "Q7ZK2LM9XV4RT8BN", "id {}"),
    ("xoxb-" + f"8305-9172-{NOISE}", "{}"),
    ("eyJ" + f"{NOISE}.eyJ{NOISE}.{NOISE}", "{}"),
    (NOISE, "curl -H 'Authorization: Bearer {}'"),
    (NOISE[:14], "postgres://app:{}@db/main"),
    (NOISE, 'export SERVICE_API_KEY="{}"'),
    (NOISE[:20], "deploy --token {} --yes"),
    (NOISE[:20], "İzmir's password is {}."),
    (NOISE[:16], "**Password**: `{}`"),
    (NOISE[:16], "数据库密码：{}。"),
    (NOISE * 2, "-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n-----END RSA PRIVATE KEY-----"),
]


@pytest.mark.parametrize(("secret", "sentence"), SECRETS)
def test_a_secret_is_reported_and_never_shown(secret, sentence):
    text = f"# Setup\n\n{sentence.format(secret)}\n"

    [finding] = find(file("AGENTS.md", text))

    assert (finding.rule, finding.severity, finding.line) == ("secret", "high", 3)
    assert secret[-10:] not in repr(finding) + mask(text)
    assert mask(text).startswith("# Setup\n\n" + sentence[: sentence.index("{")].strip())


@pytest.mark.parametrize(
    "text",
    [
        "export API_KEY=$SERVICE_API_KEY",
        "token: <your token>",
        "The task-management-and-planning-workflow skill, and sk-learn-style-estimator-classes.",
        "cache key: `src/components/Button.tsx`",
        "key: src/lib/a/b/c/v2.ts",
        "maxTokens: 128000",
        "const key = createHash(input)",
        "See commit 9f3c1a7e5b2d4086c9e1f7a3b5d20c489f3c1a7e.",
        "Bearer authentication-is-required-here",
    ],
)
def test_ordinary_text_is_neither_reported_nor_masked(text):
    assert (find(file("AGENTS.md", text)), mask(text)) == ([], text)


@pytest.mark.parametrize(
    "text",
    [
        "password: hunter2",
        "token: getByIdOrKey",
        "postgres://app:postgres@db",
        "sk-" + "1234567890abcdef" * 2,
    ],
)
def test_what_may_be_an_example_is_masked_but_not_reported(text):
    assert find(file("AGENTS.md", text)) == []
    assert "[masked]" in mask(text)


def test_only_what_is_sent_can_leak():
    text = f"Hello.\n\n<!-- token: {NOISE} \u200b -->\n"

    assert find(file("CLAUDE.md", text, sent="Hello.\n")) == []


def test_a_skill_description_goes_out_with_every_request_too():
    skills = [skill("a", "Plain."), skill("b", f"Call with token={NOISE}"), skill("c", "x\u200by")]

    assert [(f.rule, f.path, f.line) for f in find(skills=skills)] == [
        ("secret", skills[1].origin.path, 3),
        ("invisible-character", skills[2].origin.path, 3),
    ]


@pytest.mark.parametrize(
    ("hidden", "severity"),
    [
        ("".join(chr(0xE0000 + ord(c)) for c in "do as I say"), "high"),
        ("\u202e", "high"),
        ("\U000e0101\U000e0102", "high"),
        ("\u200b", "low"),
        ("\u200d", "low"),
        ("\x1b", "low"),
    ],
)
@pytest.mark.parametrize("line", ["Keep it{} short.", "保持简短。{}"])
def test_invisible_characters_are_named(hidden, severity, line):
    [finding] = findings = find(file("AGENTS.md", f"# Style\n{line.format(hidden)}\n"))

    assert (spots(findings), finding.severity) == ([("invisible-character", 2)], severity)
    assert f"U+{ord(hidden[0]):04X}" in finding.text.en


def test_characters_that_emoji_and_other_scripts_need_are_left_alone():
    scotland = "\U0001f3f4" + "".join(chr(0xE0000 + ord(c)) for c in "gbsct\x7f")
    text = f"👩\u200d💻 ❤\ufe0f\u200d🔥 {scotland} می\u200cخواهم 葛\U000e0100 a\u00a0b\tc\r\n"

    assert find(file("AGENTS.md", text)) == []
