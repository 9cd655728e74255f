import pytest

from context_doctor.core.secrets import find_possible_secrets, find_secrets, mask
from context_doctor.features.fix.diff import first_secret_shown
from context_doctor.rules.exposure import in_text
from context_doctor.rules.wording import preview
from tests.rules.contexts import file, find
from tests.secrets.shapes import KEYS, PASSWORDS, SHAPES, hexadecimal, uuid


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_every_shape_is_reported_and_no_part_of_it_is_shown(ending):
    missed, shown = [], []
    for place, value in SHAPES:
        text = f"# Notes\n\n{place.format(value)}\n".replace("\n", ending)
        line = text.count("\n", 0, text.index(value)) + 1
        if [(f.rule, f.line) for f in in_text(None, text, text)] != [("secret", line)]:
            missed.append(place.format(value))
        if any(
            part in mask(text) + preview(text)
            for part in (value[:4], value[-4:])
            if part not in place
        ):
            shown.append(mask(text))

    assert (missed, shown) == ([], [])


@pytest.mark.parametrize("value", [*PASSWORDS, *KEYS, "blue-Fox-42", "kiwi77kiwi", "73920481"])
def test_a_preview_hides_a_word_that_no_keyword_marks(value):
    assert preview(f"When the box asks, type {value} and wait.") == (
        "When the box asks, type [masked] and wait."
    )


def test_no_shape_is_printed_as_the_context_of_a_diff():
    texts = [f"{place.format(value)}\n" for place, value in SHAPES]

    assert [text for text in texts if first_secret_shown(f"{text}\nCut me.\n", text) is None] == []


def test_a_preview_keeps_paths_versions_and_terms():
    text = "Run scripts/e2e-tests.sh on python3.12 with OAuth2, sha256 and react@18.2.0 (v1.2.3)."

    assert preview(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Never commit a password or an API key.",
        "Passwords are hashed with argon2id.",
        "password: string",
        "The password is encrypted.",
        "Cache key: 9f3c1a7e5b2d4086c9e1f7a3b5d20c48",
        "DATABASE_URL=postgresql://user:password@localhost:5432/mydb",
        "password: z.string().min(8)",
        "PASSWORD_MIN_LENGTH=12",
        "DB_PASSWORD_FILE=/run/secrets/db",
        "DB_PASSWORD=${DB_PASSWORD}",
        "POSTGRES_PASSWORD=postgres",
        "password: ${{ secrets.DB_PASSWORD }}",
        "API_KEY=your-api-key-here",
        "mysql -u root -p shop",
        "docker login -u ci -p $TOKEN",
        "**Secret Scanning**: on",
        "current_secret = json.loads(response['SecretString'])",
        "Detect `(?:password|secret|token)\\s*[:=]` in the diff.",
        "from fastapi.security import OAuth2PasswordBearer",
        "| Suite | Pass rate |\n|---|---|\n| unit | 95-100% |",
        "All tests pass: 120/120",
        "next_pass: related-issue-discovery",
        "await this.verifyPassword(credentials.password)",
        "Pin the auth library to commit 9f3c1a7e5b2d4086c9e1f7a3b5d20c489f3c1a7e.",
        "Publishing needs credentials: npx tool@v3alpha publish",
        "ssh://git@github.com/a/b.git and https://registry.corp:8443/@scope/name",
        """MCP_SECRET="/hook_$(python3 -c 'import uuid; print(uuid.uuid4())')\"""",
        "密码至少 8 位，使用 bcrypt 加密。",
        "| Field | Password |\n|---|---|\n| type | required |",
    ],
)
def test_talk_about_secrets_is_not_reported(text):
    assert find(file("AGENTS.md", text)) == []


def test_a_name_with_a_version_is_no_password():
    assert not find_secrets("- task: UseDotNet@2\n")


def test_a_replaced_secret_is_another_finding_and_a_reworded_line_is_not():
    lines = (f"token: {KEYS[0]}", f"The CI token is {KEYS[0]}", f"token: {KEYS[1]}")

    first, reworded, replaced = (find(file("AGENTS.md", line))[0].subject for line in lines)

    assert first == reworded != replaced


def test_secrets_come_in_order_and_never_overlap():
    text = "\n".join(place.format(value) for place, value in SHAPES)

    for found in (find_secrets(text), find_possible_secrets(text)):
        edges = [edge for secret in found for edge in secret[:2]]
        assert edges == sorted(edges)


@pytest.mark.parametrize("value", [hexadecimal(32), uuid(), "qzkxmvbt" + "rwplhgfd"])
def test_a_random_word_without_a_label_is_in_no_preview_and_no_diff(value):
    text = f"Use {value} there.\n"

    assert value not in preview(text)
    assert first_secret_shown(f"{text}Spare.\n", text) == 1
