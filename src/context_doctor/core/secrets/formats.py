"""Secrets that their own form gives away: vendors' keys, webhooks and private keys.

Most formats are those of gitleaks' rule set (https://github.com/gitleaks/gitleaks, MIT).
"""

import re
from collections.abc import Iterable, Iterator

from context_doctor.core.secrets.values import Secret, is_example, is_generated

_PREFIXES = (
    # Model providers.
    "sk- gsk_ xai- pplx- hf_ api_org_ r8_ nvapi- csk- tvly- jina_ pcsk_ lsv2_",
    "ABSK bedrock-api-key- e2b_ rnd_",
    # Clouds and hosting.
    "LTAI AKID AKLT AIza GOCSPX- ya29. doo_v1_ dop_v1_ dor_v1_ fo1_ fm1a_ fm1r_ fm2_ HRKU- tk-us-",
    "sha256~ pul- dapi pscale_tkn_ pscale_oauth_ pscale_pw_ sbp_ sb_secret_ nfp_ tskey- bce-v3/",
    # Code hosts, registries and CI.
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glcbt- gldt- glffct- glft- glimt- glagent- gloas-",
    "glptt- glrt- glsoat- GR1348941 npm_ pypi-AgE rubygems_ CLOJARS_ AKCp cmVmd dckr_pat_ sgp_",
    "sqp_ squ_ sqa_ ATATT3 ATBB CCIPAT_ bkua_ ico- pnu_",
    # Payments and shops.
    "sk_ rk_live_ rk_test_ rk_prod_ whsec_ sq0atp- sq0csp- EAAA shpat_ shpca_ shppa_ shpss_",
    "shippo_live_ shippo_test_ FLWSECK EZAK EZTK duffel_live_ duffel_test_",
    # Chat, mail and documents.
    "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp- SG. xkeysib- EAAM EAAC ntn_ lin_api_ figd_",
    "PMAK- rdme_ fio-u- p8e-",
    # Monitoring and vaults.
    "glc_ glsa_ eyJrIjoi sntrys_ sntryu_ dt0c01. NRAK- NRII- hvs. hvb. dp.pt. dp.st. ops_eyJ",
    "AGE-SECRET-KEY-1",
)
_ALL_PREFIXES = " ".join(_PREFIXES).split()
# A pattern is compiled only for text that holds its marker, which few texts do.
_PATTERNS = (
    *((start, rf"{start}[A-Z0-9]{{16}}\b") for start in ("AKIA", "ASIA", "ABIA", "ACCA")),  # AWS.
    ("eyJ", r"(?<![_-])eyJ[\w-]{10,}+\.ey[\w-]{10,}+\.[\w-]{10,}"),  # A JSON Web Token.
    (":AA", r"\d{8,10}:AA[\w-]{30,}"),  # Telegram.
    ("Q~", r"[\w~.]{3}\dQ~[\w~.-]{31,}"),  # Microsoft Entra.
    (".atlasv1.", r"\w{14}\.atlasv1\.[\w=-]{60,}"),  # Terraform.
    ("A3-", r"A3-[A-Z0-9]{6}-[A-Z0-9-]{29,}"),  # 1Password.
    ("API-", r"API-[A-Z0-9]{26}\b"),  # Octopus.
    ("v1.0-", r"v1\.0-[a-f0-9]{24}-[a-f0-9]{146}"),  # Cloudflare.
    ("npg_", r"npg_[A-Za-z0-9]{12,}"),  # Neon.
    ("ms-", r"ms-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"),  # ModelScope.
    ("_mmk", r"\w{6}_\w{29}_mmk"),  # MaxMind.
)
_LICENCE_KEY = r"(?<!-)(?:(?=[A-Z]{0,4}\d)[A-Z0-9]{4,5}-){4}[A-Z0-9]{4,5}(?![\w-])"
# Forms without a rare marker. They are looked for only in long words that hold a digit.
_WHOLE_WORDS = (
    r"(?:SK|SEC|key-|fc-)[0-9a-f]{32,64}"  # Twilio, DingTalk, Mailgun, Firecrawl.
    r"|[0-9a-f]{32}(?:-us\d\d?|\.[A-Za-z0-9]{16})"  # Mailchimp, Zhipu.
    r"|pat[A-Za-z0-9]{14}\.[0-9a-f]{64}|[ps]at\.[\w-]{22}\.\w{24}\.\w{20}"  # Airtable, Harness.
    r"|[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}"  # Discord.
    r"|(?:secret_|[tu]-|re_|app-)[A-Za-z0-9_]{24,}"  # Notion, Feishu, Resend, Dify.
    r"|1//0[\w-]{30,}|s\.[A-Za-z0-9]{24}"  # Google's refresh token, Vault's older one.
    # Any other vendor: a short prefix, and more random letters of both cases than an id has.
    r"|(?:[a-z][a-z0-9]{1,7}_){1,2}(?=[a-z0-9]*+[A-Z])(?=[A-Z0-9]*+[a-z])[A-Za-z0-9]{32,}"
)
_WEBHOOKS = (
    *("hooks.slack.com/", "/api/webhooks/", "/bot/v2/hook/", "webhook.office.com/"),
    *("hooks.zapier.com/", "api.telegram.org/bot", "sctapi.ftqq.com/", "/integrations/deploy/"),
    *("/build_hooks/", "/with/key/", ".alchemy.com/v2/", ".infura.io/v3/", "/hooks/", "/webhook/"),
    *("hc-ping.com/", "api.day.app/", "/api/push/"),
)
_PRIVATE_KEY = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----((?:[^-]++|-(?!----))*+)"
_SHAPES = bytes.maketrans(
    bytes([*range(97, 123), *range(65, 91), *range(48, 58)]), b"a" * 26 + b"A" * 26 + b"0" * 10
)


def by_format(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" in text:
        for match in re.finditer(_PRIVATE_KEY, text):
            yield Secret(*match.span(1), any(len(word) >= 40 for word in match[1].split()))
    # Every other form is a long word. Few texts have any with a marker, so look at all at once.
    words = _mixed_words(text)
    joined = " ".join(words)
    # Paths repeat their folders. Only a webhook's marker goes on after a slash.
    parts = " ".join(set(joined.replace("/", "/ ").split()))
    patterns = [(marker, pattern) for marker, pattern in _PATTERNS if marker in parts]
    patterns += [(prefix, _prefixed(prefix)) for prefix in _within(parts, _ALL_PREFIXES)]
    webhooks = _within(joined, _WEBHOOKS)
    found = {w: secrets for w in words if (secrets := list(_in_word(w, patterns, webhooks)))}
    for match in re.finditer(r"\S+", text) if found else ():
        for first, last, certain in found.get(match[0], ()):
            yield Secret(match.start() + first, match.start() + last, certain)


def _within(text: str, markers: Iterable[str]) -> list[str]:
    return [marker for marker in markers if marker in text] if text else []


def _mixed_words(text: str) -> list[str]:
    """The long words that mix letters with digits, or whose letters make no ordinary word."""
    words = list({word for word in text.split() if len(word) >= 16})
    shapes = _shape(" ".join(words)).split()
    return [
        word
        for word, shape in zip(words, shapes, strict=True)
        if b"0a" in (lowered := shape.lower())
        or b"a0" in lowered
        or b"aAA" in shape
        or b"A" * 16 in shape
        or b"a" * 30 in lowered
    ]


def _shape(text: str) -> bytes:
    """Map lower case to `a`, capitals to `A` and digits to `0`. This is faster than a regex."""
    return text.encode("ascii", "replace").translate(_SHAPES)


def _in_word(word: str, patterns: list[tuple[str, str]], webhooks: list[str]) -> Iterator[Secret]:
    plain = _shape(word).lower().replace(b"0", b"a")
    candidates = [pattern for marker, pattern in patterns if marker in word]
    if word.count("-") >= 4 and _shape(word).replace(b"0", b"A").count(b"-AAAA") >= 4:
        candidates.append(_LICENCE_KEY)
    for pattern in candidates:
        for match in re.finditer(rf"(?<![A-Za-z0-9]){pattern}", word, re.ASCII):
            # The prefix is evidence enough, but "sk-" and the like also begin hyphened names.
            if _is_unbroken(match[0]) or is_generated(match[0]):
                yield Secret(*match.span(), not is_example(match[0]))
    if b"a" * 24 in plain:
        for match in re.finditer(rf"(?<![\w-])(?:{_WHOLE_WORDS})(?!\w)", word, re.ASCII):
            if is_generated(match[0]):
                yield Secret(*match.span(), certain=True)
    for address in filter(word.__contains__, webhooks):
        for match in re.finditer(rf"{re.escape(address)}([\w/@:-]{{12,}})", word, re.ASCII):
            if any(map(is_generated, re.split("[/:]", match[1]))):
                yield Secret(*match.span(1), certain=True)


def _prefixed(prefix: str) -> str:
    """The regex for a key with this prefix. It stops before a file extension."""
    return re.escape(prefix) + r"[\w+=-]{16,}+(?:[./][\w+=-]{9,}+)*+"


def _is_unbroken(key: str) -> bool:
    runs = re.findall(r"[A-Za-z0-9]{16,}", key)
    return any(not re.fullmatch(r"[a-z]*+(?:[A-Z][a-z]{2,}+)*+", run) for run in runs)
