"""Ways to write a secret. The values are made at run time, so no scanner takes them for real."""

import base64
import random
import string

_random = random.Random(1)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(_random.choices(alphabet, k=length))


def hexadecimal(length):
    return noise(length, "0123456789abcdef")


def uuid():
    return "-".join(map(hexadecimal, (8, 4, 4, 4, 12)))


PASSWORDS = [
    "".join(parts)
    for parts in (
        ("Winter", "2024!"),
        ("Tr0ub4", "dor&3"),
        ("$", "unshine#88"),
        ("p(9x", "Lm!2q"),
        ("Admin", "@123456"),
        ("Lantern", "1987"),
        (noise(14), "7"),
    )
]
PASSWORD_PLACES = [
    "DB_PASS={}",
    "export PGPASSWORD='{}'",
    "SMTP_PWD = {}",
    '$env:DB_PASSWORD = "{}"',
    "ENV MYSQL_ROOT_PASSWORD {}",
    "spring.datasource.password={}",
    '{{"user": "ops", "dbPassword": "{}"}}',
    "'password' => '{}',",
    "define('DB_PASSWORD', '{}');",
    "<password>{}</password>",
    '<add key="Password" value="{}" />',
    "- name: DB_PASSWORD\n  value: {}",
    "Server=db;User Id=sa;Password={};Encrypt=true",
    "machine git.corp login ci password {}",
    "requirepass {}",
    "Admin password: {}",
    "**Password:** `{}`",
    "The password for the staging box is {}.",
    "We changed the root password to {} last week.",
    "Sign in as ops with password {} and open the dashboard.",
    "Use {} as the password.",
    "user: ops, pw: {}",
    "Login: admin / {}",
    "Credentials: `admin:{}`",
    "Password:\n\n```\n{}\n```",
    "| Password | {} |",
    "| Host | User | Password |\n|---|---|---|\n| a | b | none |\n| db | ops | {} |",
    "| 环境 | 账号 | 密码 |\n| --- | --- | --- |\n| 测试 | root | `{}` |",
    "数据库密码：{}",
    "服务器密码是{}，不要外传。",
    "账号 admin 密码 {}",
    "登录口令为“{}”。",
    "测试账号：admin/{}",
    "mysql -h db -u root -p{} shop",
    "mysqldump -u root \\\n  -p'{}' shop",
    "sshpass -p '{}' ssh ops@bastion",
    "redis-cli -h cache -a {} ping",
    "lftp -u ops,{} ftp.corp",
    "ConvertTo-SecureString '{}' -AsPlainText",
    "root/{} on the jump host",
    "docker login -u ci -p {} registry.corp",
    "echo '{}' | sudo -S reboot",
    "curl -u ops:{} https://ci.corp/api",
    "tool --password {} --yes",
    "tool --db-pass={}",
    "CREATE USER app IDENTIFIED BY '{}';",
    "ALTER ROLE app WITH PASSWORD '{}';",
    "requests.get(url, auth=('ops', '{}'))",
    "postgres://app:{}@db:5432/main",
    "redis://:{}@cache:6379",
    "app:{}@tcp(db:3306)/shop",
    "db.corp:5432:shop:app:{}",
]
KEYS = [noise(32), hexadecimal(32), hexadecimal(40), uuid(), noise(20) + "/" + noise(18) + "+"]
KEY_PLACES = [
    "API key for staging: {}",
    "DATADOG_KEY={}",
    "aws_secret_access_key = {}",
    "AccountName=logs;AccountKey={};EndpointSuffix=core",
    "//registry.corp/:_authToken={}",
    "curl -H 'X-Api-Key: {}'",
    "Authorization: Token {}",
    "Authorization: Bearer {}",
    "Cookie: sessionid={}",
    "Our token (ask ops to rotate it) `{}` works everywhere.",
    "## Access token\n\n{}",
    "| Service | API key |\n|---|---|\n| Maps | {} |",
    "deploy --api-key {}",
    "飞书 App Secret：{}",
    "高德地图的密钥是 {}",
    "访问令牌 {}",
    "SK: {}",
]
FORMATS = [
    *(prefix + noise(48) for prefix in ("gsk_", "xai-", "pplx-", "dckr_pat_", "glrt-", "hvs.")),
    *(prefix + hexadecimal(32) for prefix in ("shpat_", "dapi", "SK", "key-", "sk-")),
    "SG." + noise(22) + "." + noise(43),
    "hf_" + noise(34, string.ascii_letters),
    "t-" + noise(40),
    "7215550123:" + "AA" + noise(33),
    hexadecimal(32) + "." + noise(16),
    hexadecimal(32) + "-us14",
    "M" + noise(25) + "." + noise(6) + "." + noise(38),
    "abc8" + "Q~" + noise(34),
]
SHAPES = [
    *((place, value) for place in PASSWORD_PLACES for value in PASSWORDS),
    *((place, value) for place in KEY_PLACES for value in KEYS),
    *(("Use {} here.", value) for value in FORMATS),
    ("git clone https://{}@git.corp/a.git", hexadecimal(40)),
    ("https://{}@o1.ingest.sentry.io/42", hexadecimal(32)),
    ("https://maps.corp/v1?q=a&key={}", noise(30)),
    ("https://store.corp/a?sv=1&sig={}", noise(40) + "%3D"),
    ("https://oapi.dingtalk.com/robot/send?access_token={}", hexadecimal(64)),
    ("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key={}", uuid()),
    ("https://open.feishu.cn/open-apis/bot/v2/hook/{}", uuid()),
    ("https://discord.com/api/webhooks/112233445566778899/{}", noise(68)),
    ("https://hooks.slack.com/services/T01/B02/{}", noise(24)),
    ("Authorization: Basic {}", base64.b64encode(b"ops:" + PASSWORDS[0].encode()).decode()),
    ("tool --password {} host:22", "marma" + "ladesky"),
    ("DB_PASSWORD={}", "marma" + "ladesky"),
    ("The wifi password is `{}`.", "marma" + "ladesky"),
    ("password: {}", "-".join(("plum", "tractor", "violin", "moss"))),
    ("GPG passphrase: {}", " ".join(("plum", "tractor", "violin", "moss"))),
    ("Password: {}", "sun" + "flower"),
    ("Mail app password: {}", " ".join(noise(4, string.ascii_lowercase) for _ in range(4))),
    ("高德 key：{}", hexadecimal(32)),
    ("Licence: {}", "-".join(("X7K2", "9QPM", "4RTW", "8ZLN", "3BVC"))),
    ("amqp://app:{}@mq", "ab/cd" + "9+Xy7"),
    ("Use hf_{} here.", "kqLmzQwaErbTycUid" + "OpZxeVbNfcDgfGshH"),
    ("https://api.telegram.org/bot6123456789:{}/getMe", "AA" + noise(33)),
    ("The keystore is unlocked with {}, as before.", "Unl0ck" + "-Me-77"),
    ("Basic auth for the preview site: preview / {}", "L00k" + "AtM3!"),
    ("The pre-shared key is `{}`", "Vpn$ha" + "red2025"),
    ("Recovery code: {}", "8F3K-" + "92LM-QX7Z"),
    ("name,user,password\nerp,bob,{}", "B0bE" + "rp!77"),
    ("password,host\n{},erp", "B0bE" + "rp!77"),
    ("vault login s.{}", noise(24)),
    ("https://api.corp/v1?appid={}", hexadecimal(32)),
    ("https://hc-ping.com/{}", uuid()),
    ("Use ms-{} here.", uuid()),
    ("Use npg_{} here.", "Xk9Lm3" + "Qw7Er5"),
    ("Use acme_v1_{} here.", noise(43)),
    ("邮箱授权码 {}", "qzkxmvbt" + "rwplhgfd"),
    ("twine upload -u me -p {} dist/*", "Tw1n" + "e!up"),
    ("RDP: 10.0.0.5, Administrator, {}", "W1nd0" + "ws!Srv"),
    ("User | Pass\n--- | ---\nann | {}", "Ann!" + "7781"),
    ("Personal access token\n\n    {}", noise(24)),
    ("HMAC={}", hexadecimal(32)),
    ("Door PIN: {}", "48" + "2913"),
]
