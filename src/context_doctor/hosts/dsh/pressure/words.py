"""DSH's names for its ring and settings, as the guard's sentences use them."""

from context_doctor.core.model import Phrase
from context_doctor.core.pressure import Remedies

RING = Phrase("DSH's ring", "DSH 的圆环")
REMEDIES = Remedies(
    shorten_reply=Phrase("lower the model's maxTokens", "调低模型的 maxTokens"),
    shorten_summary=Phrase(
        "lower maxTokens of compaction-basic (on the web, in the session's preset) and restart DSH",
        "调低 compaction-basic 的 maxTokens（网页版在会话的预设中）并重启 DSH",
    ),
    enable_compaction=Phrase(
        "turn on compaction-basic and command-compact", "启用 compaction-basic 和 command-compact"
    ),
)
