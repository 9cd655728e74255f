"""Seeded English, Chinese and JSON of a given size in tokens."""

import json
from functools import cache
from random import Random

from context_doctor.hosts.dsh.tokens import count

_ENGLISH = """the a of to and in that we it is for on with when after before each this should not
server request cache change review worker queue module release handler value error retry index
because between through during returns reads keeps checks builds breaks moves slow empty older
customer migration timeout database function test branch config network message result"""
_CHINESE = """我们 这个 需要 已经 如果 因为 所以 但是 可以 应该 没有 的 了 在 和 是 把 会 服务器
请求 缓存 修改 评审 队列 模块 发布 错误 重试 索引 之前 之后 返回 读取 保留 检查 构建 迁移 超时
数据库 函数 测试 分支 配置 网络 消息 结果 客户 缓慢"""


def _english(random):
    return " ".join(random.choices(_ENGLISH.split(), k=random.randint(10, 30))).capitalize() + "."


def _chinese(random):
    return "，".join("".join(random.choices(_CHINESE.split(), k=7)) for _ in range(3)) + "。"


def _json(random):
    numbers = [round(random.uniform(-99, 99), 3) for _ in range(3)]
    name = random.choice(_ENGLISH.split())
    return json.dumps({"id": f"{random.getrandbits(48):x}", name: numbers, "ok": name < "m"})


WRITERS = {"English": _english, "Chinese": _chinese, "JSON": _json}


@cache
def _lines(language):
    random = Random(language)
    lines = [f"{WRITERS[language](random)}\n" for _ in range(2_000)]
    return [(line, count(line)) for line in lines]


def filler(language, tokens, random, *, per_line=0):
    """Whole lines, of at most `tokens` when each costs `per_line` more than its text."""
    chosen = []
    while True:
        line, cost = random.choice(_lines(language))
        tokens -= cost + per_line
        if tokens < 0:
            return "".join(chosen) or "ok"
        chosen.append(line)
