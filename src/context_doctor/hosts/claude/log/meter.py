"""A session's size and pace, from the provider's usage alone."""

from context_doctor.hosts.claude.log.records import Record, text_of
from context_doctor.hosts.shared.logs import Pace


class Meter:
    def __init__(self) -> None:
        self.used: int | None = None  # The last prompt and its reply; None after a compaction.
        self.output = 0  # Of the last reply.
        self.model = ""  # With its suffix `[1m]`, where the log has that.
        self.smallest = 0  # Of the prompts so far.
        self.rejected = False
        self.pace = Pace()

    def feed(self, record: Record) -> None:
        if record.is_reply:
            self.model, self.rejected = record.requested_model or record.said.model, False
            if (usage := record.said.usage) and (prompt := usage.hit + usage.miss):
                self.used, self.output = prompt + usage.output, usage.output
                self.smallest = min(self.smallest or prompt, prompt)
                self.pace.billed(prompt, usage.output)
        elif record.type == "assistant":
            self.rejected = "prompt is too long" in text_of(record.said.content).lower()
        elif record.is_boundary:
            self.pace.compacted()
            self.used, self.rejected = None, False
        elif record.is_prompt:
            self.pace.end_turn()
