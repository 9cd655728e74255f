"""One host's directories, files, sections, skills and servers, as a tree of tiles."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname

from context_doctor.features.check.result import (
    DirectoryCost,
    FileCost,
    FileUse,
    HostBreakdown,
    ItemCost,
    Problem,
)
from context_doctor.features.check.sizes_view import VerdictWords
from context_doctor.features.wording import STATE_NAMES, Words
from context_doctor.output.treemap import Mark, Row, Rows, Tile


class Tiles(Words):
    def __init__(self, host: HostBreakdown, words: VerdictWords) -> None:
        super().__init__(words.lang)
        self._host, self._words = host, words
        self._about = words.mark(host.host)
        self._heaviest = max(1, *(directory.tokens for directory in host.directories))
        self._uses: dict[str, list[tuple[str, FileUse]]] = defaultdict(list)
        self._folders: dict[str, Tile] = {}
        self._files: dict[str, Tile] = {}
        for directory in host.directories:
            self._folders[directory.directory] = self._folder(directory)
            for use in directory.files:
                self._uses[use.path].append((directory.directory, use))
        self.root = self._folders["."]
        for path, folder in self._folders.items():
            if path != ".":
                self._place(folder)
        for file in host.files:
            self._files[file.path] = self._place(self._file(file))
        self._add_skills_and_servers()

    def figure(self, tokens: int) -> str:
        return f"{self._about}{tokens:,}"

    def attach(self, problem: Problem, text: str) -> None:
        """Puts a finding on its section, or else on its file, or else on its directory."""
        tile = self._files.get(problem.path or "") or self._folders.get(
            problem.directory, self.root
        )
        if tile.kind == "file" and tile.children and (problem.line or 1) > 1:
            after = bisect_right(tile.children, problem.line or 1, key=lambda part: part.line)
            tile = tile.children[max(after - 1, 0)]
        place = problem.path or self._words.directory(problem.directory)
        head = f"{problem.title} · {place}" + (f":{problem.line}" if problem.line else "")
        tile.notes.append(self.finding(problem.severity, head, text))

    def _place(self, tile: Tile) -> Tile:
        """Adds a tile to the nearest listed directory above it, and names it from there."""
        above = dirname(tile.path)
        while above not in self._folders and above != dirname(above):
            above = dirname(above)
        self._folders.get(above, self.root).children.append(tile)
        tile.name = tile.path.removeprefix(f"{above}/")
        return tile

    def _folder(self, directory: DirectoryCost) -> Tile:
        request, remarks = self._words.nearest(self._host.host, directory.directory), []
        marks: list[Mark] = []
        if request.over_budget:
            marks.append("over")
            excess, budget = self.figure(request.tokens - (request.budget or 0)), request.budget
            remarks.append(
                self.say(
                    f"{excess} over the budget of {budget:,}.", f"超出预算（{budget:,}）{excess}。"
                )
            )
        if any(use.cut_line for use in directory.files):
            marks.append("cut")
            lost = self.figure(sum(use.lost_tokens for use in directory.files if use.cut_line))
            remarks.append(self.say(f"The host cuts {lost} tokens.", f"宿主截掉了 {lost} token。"))
        if request.change:
            change = self._words.signed(request.host, request.change)
            remarks.append(self.say(f"{change} since the base.", f"相对基准 {change}。"))
        return Tile(
            "folder",
            self._words.directory(directory.directory),
            self.figure(request.tokens),
            path=directory.directory,
            heat=round(max(request.tokens, 0) / self._heaviest, 2),
            marks=marks,
            remarks=remarks,
            tables=[Rows(self.say("Made up of", "组成"), list(self._parts(directory)))],
        )

    def _parts(self, directory: DirectoryCost) -> Iterator[Row]:
        """The rows that make up the directory's total."""

        def share(tokens: int) -> float:
            return round(max(tokens, 0) / max(directory.tokens, tokens, 1), 2)

        for use in directory.files:
            state = "" if use.state == "sent" else STATE_NAMES[use.state].say(self.lang)
            marks: list[Mark] = ["cut"] if use.cut_line else ["unsent"] if state else []
            yield Row(
                use.path,
                figure=self.figure(use.tokens),
                share=share(use.tokens),
                remark=state,
                marks=marks,
                target=use.path,
            )
        others = [
            (self.say("Skill catalog", "技能目录"), directory.skill_tokens),
            *((self._server_name(server), server.tokens) for server in directory.servers),
            (
                self.say("Host's framing and settings", "宿主的包装文本与设置"),
                directory.other_tokens,
            ),
        ]
        yield from (Row(label, self.figure(n), share(n)) for label, n in others if n)

    def _file(self, file: FileCost) -> Tile:
        """A file's tile, marked as cut from the earliest line at which any request cuts it."""
        uses = self._uses[file.path]
        cuts = [(use.cut_line, where, use) for where, use in uses if use.cut_line]
        tile = Tile("file", file.path, self.figure(file.tokens), path=file.path)
        first_lost = 0
        if cuts:
            first_lost, where, use = min(cuts, key=lambda cut: cut[0])
            where = self._words.directory(where) + self.more(len(cuts) - 1)
            remark = self.say(
                f"Cut from line {first_lost:,} for a session that starts in {where}.",
                f"在 {where} 中启动的会话里，从第 {first_lost:,} 行起被截掉。",
            )
            tile.marks, tile.remarks = ["cut"], [remark, use.reason or ""]
        elif all(use.state != "sent" for _, use in uses):
            tile.marks, tile.remarks = ["unsent"], [use.reason or "" for _, use in uses[:1]]
        for index, section in enumerate(file.sections, start=1):
            name = section.heading or self.say("(before the first heading)", "（第一个标题之前）")
            part = Tile(
                "part", name, self.figure(section.tokens), section.tokens, line=section.line
            )
            if index == len(file.sections) or file.sections[index].line > first_lost:
                part.marks, part.remarks = tile.marks, tile.remarks
            tile.children.append(part)
        return tile

    def _add_skills_and_servers(self) -> None:
        """Add each skill and server once, to the first directory whose request has it."""
        catalogs: set[int] = set()
        skills: set[tuple[str, str | None]] = set()
        servers: set[tuple[str, str | None]] = set()
        for directory in self._host.directories:
            folder = self._folders[directory.directory]
            for server in _unseen(directory.servers, servers):
                name, tokens = self._server_name(server), max(server.tokens, 0)
                folder.children.append(Tile("file", name, self.figure(server.tokens), tokens))
            if directory.catalog in catalogs:
                continue
            catalogs.add(directory.catalog)
            if new := _unseen(self._host.catalogs[directory.catalog], skills):
                title, tokens = self.say("Skill catalog", "技能目录"), sum(s.tokens for s in new)
                parts = [self._skill(skill) for skill in new]
                folder.children.append(Tile("file", title, self.figure(tokens), children=parts))

    def _skill(self, skill: ItemCost) -> Tile:
        path = skill.path if skill.path and skill.path not in self._files else ""
        tile = Tile("part", skill.name, self.figure(skill.tokens), skill.tokens, path=path)
        if path:
            self._files[path] = tile
        return tile

    def _server_name(self, server: ItemCost) -> str:
        return self.say(f"MCP server {server.name}", f"MCP 服务器 {server.name}")


def _unseen(items: list[ItemCost], seen: set[tuple[str, str | None]]) -> list[ItemCost]:
    new = [item for item in items if (item.name, item.path) not in seen]
    seen.update((item.name, item.path) for item in new)
    return new
