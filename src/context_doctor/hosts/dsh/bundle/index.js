// Built from plugin/src by `npm run build`. Do not edit.

// src/advice.ts
var SETTINGS_ID = "context-doctor";
var DEFAULT_THRESHOLD = 0.8;
var isRatio = (value) => typeof value === "number" && value > 0 && value <= 1;
var BAD_THRESHOLD = {
  en: `thresholdRatio in the config of context-doctor must be a number above 0 and at most 1. The default, ${DEFAULT_THRESHOLD}, is used.`,
  zh: `context-doctor 配置中的 thresholdRatio 必须是大于 0 且不超过 1 的数字。现使用默认值 ${DEFAULT_THRESHOLD}。`
};
function thresholdOf(value) {
  if (isRatio(value)) return { ratio: value, problems: [] };
  const unset = value === void 0 || value === null;
  return { ratio: DEFAULT_THRESHOLD, problems: unset ? [] : [BAD_THRESHOLD] };
}
var COMPACTION_STATE = "contextDoctorCompaction";

// src/language.ts
var speaker = (language) => (en, zh) => language === "zh" ? zh : en;

// src/report.ts
var COMMAND = "context-audit";
var switchesOf = (groups) => groups.flatMap(
  ({ members, ...words }) => members.map(([names, savesTokens, file]) => ({ ...words, names, savesTokens, file }))
);

// src/host/fault.ts
var Fault = class _Fault extends Error {
  constructor(kind, message, zh = message) {
    super(message);
    this.kind = kind;
    this.zh = zh;
  }
  kind;
  zh;
  say(language) {
    return language === "zh" ? this.zh : this.message;
  }
  static from(error) {
    if (error instanceof _Fault) return error;
    console.error("context-doctor:", error);
    return new _Fault("internal", error instanceof Error ? error.message : String(error));
  }
};

// src/host/command.ts
function addCommand(ctx, doctor) {
  let lang = "en";
  let registerAgain = () => {
  };
  const register = (commands) => commands.register({
    name: COMMAND,
    description: speaker(lang)(
      "Show what every request carries, and what to cut",
      "查看每次请求携带的内容，以及可以删减什么"
    ),
    input: { hint: "[developer]" },
    // Without it, a command with an argument goes to the model.
    async handler({ agent, rawInput }) {
      try {
        const args = { detail: rawInput.trim().toLowerCase() || null };
        return { kind: "success", text: (await doctor.explain(agent, lang, args)).text };
      } catch (error) {
        return { kind: "error", text: Fault.from(error).say(lang) };
      }
    }
  });
  ctx.inject(["commands"], ({ commands }) => {
    let unregister = register(commands);
    registerAgain = () => {
      unregister();
      unregister = register(commands);
    };
  });
  return (language) => {
    if (language === lang) return;
    lang = language;
    registerAgain();
  };
}

// src/host/config.ts
import z2 from "@deepseek-ai/schemastery";

// src/host/live-settings.ts
import z from "@deepseek-ai/schemastery";
var schemas = {
  thresholdRatio: z.any().default(DEFAULT_THRESHOLD).description('The share of the context window at which "Compact now" always appears.'),
  onDemand: z.any().description("Names and * patterns of the tools that load on demand.")
};
var HAS_CELLS = !!schemas.onDemand.volatile;
var liveFields = Object.fromEntries(
  Object.entries(schemas).map(([key, schema2]) => [key, schema2.volatile?.() ?? schema2])
);
function liveSettings(ctx, config) {
  const read = (value) => Object.fromEntries(
    Object.keys(schemas).map((key) => [key, value(config[key])]).filter(([, found]) => found !== void 0)
  );
  if (HAS_CELLS) return () => read((cell) => cell.get());
  const base = read((value) => value);
  let saved;
  ctx.inject(["settings"], ({ settings }) => {
    try {
      saved = settings.register?.(SETTINGS_ID, z.object(schemas), { base });
    } catch (error) {
      console.error(`context-doctor: settings.yaml: ${error}. Its settings are not used.`);
    }
  });
  return () => saved?.get() ?? base;
}

// src/host/config.ts
var Config = z2.object({
  defaultCwd: z2.any().description("The directory audited when a call names no session."),
  cacheTtlMs: z2.any().description("How long a report is reused, in milliseconds."),
  ...liveFields,
  tool: z2.any().description("Whether to offer context_audit to the model.")
});
function readConfig(config) {
  const problems = [];
  function read(key, fallback, expected, inRange = (_value) => true) {
    const value = config[key] ?? fallback;
    if (typeof value === typeof fallback && inRange(value)) return value;
    problems.push({
      en: `${key} in the config of context-doctor must be ${expected.en}. The default is used.`,
      zh: `context-doctor 配置中的 ${key} 必须是${expected.zh}。现使用默认值。`
    });
    return fallback;
  }
  const number = { en: "a number, 0 or more", zh: "不小于 0 的数字" };
  const settings = {
    defaultCwd: read("defaultCwd", "", { en: "a path", zh: "路径" }),
    cacheTtlMs: read("cacheTtlMs", 6e4, number, (ms) => ms >= 0),
    tool: read("tool", true, { en: "true or false", zh: " true 或 false" })
  };
  return { settings, problems };
}

// src/host/doctor.ts
import { homedir } from "node:os";
import { basename, resolve as resolve2 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

// src/host/cache.ts
var MAX_ENTRIES = 16;
var Cache = class {
  constructor(ttlMs) {
    this.ttlMs = ttlMs;
  }
  ttlMs;
  #entries = /* @__PURE__ */ new Map();
  get(question, refresh, answer2) {
    const key = JSON.stringify(question);
    const known = this.#entries.get(key);
    const usable = known && !refresh && known.expires > performance.now();
    const entry2 = usable ? known : this.#watch(answer2());
    this.#entries.delete(key);
    this.#entries.set(key, entry2);
    for (const stale of [...this.#entries.keys()].slice(0, -MAX_ENTRIES)) {
      this.#entries.delete(stale);
    }
    return entry2.value;
  }
  clear() {
    this.#entries.clear();
  }
  #watch(value) {
    const entry2 = { value, expires: Infinity };
    const expireIn = (ms) => () => {
      entry2.expires = performance.now() + ms;
    };
    value.then(expireIn(this.ttlMs), expireIn(0));
    return entry2;
  }
};

// src/host/engine.ts
import { createInterface } from "node:readline";

// src/host/launch.ts
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { parse, resolve } from "node:path";
var INTERPRETER_FILE = new URL("engine.json", import.meta.url);
var FOLDERS = /^(HOME|USERPROFILE|DSH_HOME|DSH_AGENTS_HOME|DSH_BUNDLED_SKILL_DIR)$/i;
var SETTINGS = /^(PATH|SYSTEMROOT|APPDATA|TE?MP|TMPDIR|LANG|LC_\w+|PYTHONUSERBASE|DSH_TOOLS_MODE)$/i;
function environment() {
  const passed = {};
  for (const [name2, value] of Object.entries(process.env)) {
    if (!value) continue;
    if (FOLDERS.test(name2)) passed[name2] = value.startsWith("~") ? value : resolve(value);
    else if (SETTINGS.test(name2)) passed[name2] = value;
  }
  return passed;
}
function command() {
  if (!existsSync(INTERPRETER_FILE)) return ["context-doctor", ["engine"]];
  const { python } = JSON.parse(readFileSync(INTERPRETER_FILE, "utf8"));
  return [python, ["-P", "-m", "context_doctor", "engine"]];
}
function launch() {
  try {
    return spawn(...command(), {
      cwd: parse(process.cwd()).root,
      // Not the audited project: none of its code may run.
      env: environment(),
      stdio: ["pipe", "pipe", "inherit"],
      windowsHide: true
    });
  } catch {
    throw cannotStart();
  }
}
function lowerPriority({ pid }) {
  try {
    if (pid) setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
  }
}
function cannotStart() {
  if (existsSync(INTERPRETER_FILE)) {
    return new Fault(
      "missing",
      "Context Doctor's engine cannot start: its Python has moved or lost the package. Run `context-doctor install` again.",
      "Context Doctor 的引擎无法启动：它的 Python 已被移动，或不再装有该包。请重新运行 `context-doctor install`。"
    );
  }
  return new Fault(
    "missing",
    "Context Doctor's engine is not installed. Install the Python package from its repository, not from PyPI (see docs/agent-setup.md there), then run `context-doctor install`.",
    "Context Doctor 的引擎未安装。请从项目仓库而不是 PyPI 安装 Python 包（见其中的 docs/agent-setup.md），再运行 `context-doctor install`。"
  );
}

// src/host/engine.ts
var Engine = class {
  constructor(limits) {
    this.limits = limits;
  }
  limits;
  #child;
  #resolve;
  #queue = Promise.resolve();
  #idle;
  #lastId = 0;
  #closed = false;
  /** Calls run one at a time, so a crash or timeout affects only one. Rejects with a `Fault`. */
  call(method, params) {
    const answer2 = this.#queue.then(() => this.#askOrReplace(method, params));
    this.#queue = answer2.catch(() => {
    });
    return answer2;
  }
  close() {
    this.#closed = true;
    this.#stop(unloaded());
  }
  /** A process can go bad with age, as when its files are deleted: a new one gets a second try. */
  async #askOrReplace(method, params) {
    const wasRunning = this.#child !== void 0;
    try {
      return await this.#ask(method, params);
    } catch (error) {
      if (!wasRunning || Fault.from(error).kind !== "internal") throw error;
      return this.#ask(method, params);
    }
  }
  async #ask(method, params) {
    if (this.#closed) throw unloaded();
    const { callMs, idleMs } = this.limits;
    const line = JSON.stringify({ id: ++this.#lastId, version: "0.2.0", method, params });
    this.#child ??= this.#start();
    this.#child.stdin.write(`${line}
`);
    clearTimeout(this.#idle);
    const deadline = setTimeout(() => this.#stop(timedOut(callMs / 1e3)), callMs);
    const outcome = await new Promise((resolve3) => {
      this.#resolve = resolve3;
    });
    clearTimeout(deadline);
    if (idleMs) this.#idle = setTimeout(() => this.#stop(crashed()), idleMs).unref();
    if (outcome instanceof Fault) throw outcome;
    if (!outcome.error) return outcome.result;
    const { kind, message } = outcome.error;
    if (kind !== "internal" && kind !== "version") throw new Fault(kind, message);
    const fault = kind === "version" ? otherVersion(message) : failed(message);
    this.#stop(fault);
    throw fault;
  }
  #start() {
    const child = launch();
    if (this.limits.background) lowerPriority(child);
    const fail = (fault) => child === this.#child && this.#stop(fault);
    let answered = false;
    child.on("error", () => fail(cannotStart()));
    child.on("close", (status) => fail(answered || status === null ? crashed() : cannotStart()));
    child.stdin.on("error", () => {
    });
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (child !== this.#child || !line.startsWith('{"id":')) return;
      answered = true;
      try {
        this.#resolve?.(JSON.parse(line));
      } catch {
        fail(crashed());
      }
    });
    return child;
  }
  #stop(fault) {
    this.#child?.stdin.destroy();
    this.#child?.kill("SIGKILL");
    this.#child = void 0;
    this.#resolve?.(fault);
  }
};
var unloaded = () => new Fault("crashed", "Context Doctor was unloaded.", "Context Doctor 已卸载。");
var crashed = () => new Fault(
  "crashed",
  "Context Doctor's engine stopped. Try again.",
  "Context Doctor 的引擎已停止，请重试。"
);
var timedOut = (seconds) => new Fault(
  "timeout",
  `Context Doctor's engine gave no answer in ${seconds} s. Try again.`,
  `Context Doctor 的引擎在 ${seconds} 秒内没有响应，请重试。`
);
var failed = (exception) => new Fault(
  "internal",
  `Context Doctor failed with ${exception}. DSH's log has the details.`,
  `Context Doctor 出错（${exception}），详情见 DSH 的日志。`
);
var otherVersion = (version) => new Fault(
  "version",
  `The Context Doctor plugin is ${"0.2.0"}, but its engine is ${version}. Run \`context-doctor install\` again, then restart DSH.`,
  `Context Doctor 插件的版本是 ${"0.2.0"}，引擎却是 ${version}。请重新运行 \`context-doctor install\`，然后重启 DSH。`
);

// ../src/context_doctor/hosts/dsh/tools/on_demand/load_tools.json
var alwaysSent = ["structured_output"];
var load_tools_default = {
  name: "load_tools",
  introduction: "Load tools before you first call them; they stay loaded. Give full names or * patterns. Other words search names and descriptions. A line that starts with PREFIX* lists names without that prefix. Tools to load:",
  parameters: {
    type: "object",
    properties: { names: { type: "array", items: { type: "string" } } },
    required: ["names"]
  },
  maxIndexCharacters: 4e3,
  hintWords: 6,
  hintCharacters: 48,
  alwaysSent,
  hints: {
    bash: "run a shell command",
    context_audit: "token cost of this context",
    create_goal: "long objective over many turns",
    edit: "change part of a file",
    glob: "find files by name",
    grep: "search in files",
    job_output: "background jobs",
    present: "hand finished files to the user",
    pwsh: "run PowerShell",
    ralph: "loop of fresh agents",
    read: "read a text file",
    schedule_create: "reminders and timed tasks",
    send_message: "to another agent",
    skill: "load a skill",
    subagent: "delegate a task",
    subagent_fork: "delegate with this conversation",
    todo_write: "task list",
    workflow: "script many subagents",
    working_directory: "show or change it",
    write: "create or replace a file"
  }
};

// src/host/on-demand/tool-index.ts
var LOAD_TOOLS = load_tools_default.name;
var { introduction, parameters, maxIndexCharacters, hintWords, hintCharacters } = load_tools_default;
var HINTS = new Map(Object.entries(load_tools_default.hints));
var SERVER = /^mcp__.+?__(?=.)/;
var ONE_WORD = /^[A-Za-z][a-z0-9]*$/;
function loader(tools) {
  const description = tools.length ? `${introduction}
${indexOf(tools)}` : introduction;
  return { name: LOAD_TOOLS, description, parameters };
}
var prefixOf = ({ name: name2 }) => SERVER.exec(name2)?.[0] ?? "";
var isOurs = (tool) => tool.description.startsWith("Load tools before");
function indexOf(tools) {
  const groups = /* @__PURE__ */ new Map();
  for (const tool of tools.toSorted((a, b) => a.name < b.name ? -1 : 1)) {
    const prefix = prefixOf(tool);
    if (!groups.has(prefix)) groups.set(prefix, []);
    groups.get(prefix)?.push(entry(tool, prefix));
  }
  const lines = [...groups.keys()].sort().map((prefix) => {
    const entries = groups.get(prefix) ?? [];
    const text = `${prefix && `${prefix}*: `}${entries.join(", ")}`;
    return { prefix, count: entries.length, text };
  });
  let excess = lines.reduce((sum, { text }) => sum + text.length, 0) - maxIndexCharacters;
  const servers = lines.filter(({ prefix }) => prefix);
  const others = lines.filter(({ prefix }) => !prefix);
  const longestFirst = servers.toSorted((a, b) => b.text.length - a.text.length);
  for (const line of [...others.filter(isTooLong), ...longestFirst]) {
    if (excess <= 0) break;
    const counted = countLine(line.prefix, line.count);
    excess -= line.text.length - counted.length;
    line.text = counted;
  }
  if (excess <= 0) return lines.map(({ text }) => text).join("\n");
  const total = servers.reduce((sum, { count }) => sum + count, 0);
  return [...others.map(({ text }) => text), countLine("mcp__", total)].join("\n");
}
var isTooLong = ({ text }) => text.length > maxIndexCharacters;
var countLine = (prefix, count) => `${prefix}*: (${count} tools)`;
function entry({ name: name2, description }, prefix) {
  const short = name2.slice(prefix.length);
  const hint = HINTS.get(name2) ?? (ONE_WORD.test(short) ? hintOf(description) : "");
  return hint ? `${short} (${hint})` : short;
}
function hintOf(description) {
  const [sentence = ""] = description.slice(0, 200).split(/\.[ \n]|。/, 1);
  const words = sentence.match(/[A-Za-z0-9\u00c0-\u024f\u0370-\u052f\u3040-\ud7a3'/-]+/g) ?? [];
  return words.slice(0, hintWords).join(" ").slice(0, hintCharacters).trimEnd();
}
function listedIn(description) {
  return description.split("\n").slice(1).flatMap((line) => {
    const [, prefix = "", entries = ""] = /^(?:(\S*)\*: )?(.*)$/.exec(line) ?? [];
    if (entries.startsWith("(")) return `${prefix}*`;
    return entries.split(", ").map((text) => prefix + text.split(" ", 1)[0]);
  });
}

// src/host/on-demand/snapshot.ts
async function onDemandState(ctx, agent, onDemand) {
  const { session } = agent;
  const assemble = async () => ctx.get("systemPrompt")?.assemble({ agent, scope: agent });
  const last = session.requestHeader()?.tools;
  const sent = new Set((last ?? (await assemble())?.tools)?.map(({ name: name2 }) => name2));
  if (last && sent.has(LOAD_TOOLS)) await assemble();
  const tools = sent.has(LOAD_TOOLS) ? onDemand.toolsOf(agent) : [];
  return {
    onDemand: onDemand.patterns,
    waiting: tools.filter(({ name: name2 }) => !sent.has(name2)),
    added: session.toolHistory?.().updates.map((step) => step.additions.map(({ name: name2 }) => name2))
  };
}

// src/host/sessions.ts
var subjectOf = (agent) => ({ agent, session: agent?.session });
async function findSession(ctx, controller, id) {
  const agent = (await controller.resolveAgent(id)).agent ?? ctx.get("agents")?.get(id);
  if (agent) return subjectOf(agent);
  const { meta, events } = await controller.inspect(id).catch(() => {
    throw new Fault(
      "session",
      "sessionId names no session that can be opened",
      "sessionId 对应的会话不存在或无法打开"
    );
  });
  const snapshotEvents = (from, to) => events.slice(from, to);
  return { session: { header: meta, seq: events.length, snapshotEvents } };
}

// src/host/skills.ts
var SkillLists = class {
  constructor(ctx, ttlMs) {
    this.ctx = ctx;
    this.#lists = new Cache(ttlMs);
    ctx.on("skills/change", () => this.#lists.clear());
  }
  ctx;
  #lists;
  async of(lookup, preset) {
    const skills = this.ctx.get("skills");
    if (!skills) return void 0;
    const key = [lookup.cwd, lookup.scope.session.header.id, preset];
    return this.#lists.get(key, false, async () => (await candidates(skills, lookup)).map(describe));
  }
};
async function candidates(skills, lookup) {
  try {
    const layers = [skills.layers.global, ...skills.layers.chainLayers(lookup.scope)].reverse();
    const lists = await Promise.all(layers.map((each) => skills.listLayerCandidates(each, lookup)));
    return lists.flatMap(
      ({ entries }) => entries.map(({ candidate }) => candidate).sort((a, b) => a.rank - b.rank)
    );
  } catch {
    return (await skills.snapshot(lookup)).skills;
  }
}
function describe({ name: name2, description, source, provider, path, invocation }) {
  return { name: name2, description, source, provider, path, modelInvocable: invocation?.modelInvocable };
}

// src/host/projections.ts
function projection(ctx, agent, key) {
  try {
    return agent && ctx.get("sessionProjections")?.snapshot(agent.session, [key]).values[key];
  } catch {
    return void 0;
  }
}

// src/host/snapshot.ts
var CONVERSATION = ["user", "tool", "model"];
var textOf = ({ content }) => content.map(({ text }) => text ?? "").join("");
function directoryOf(ctx, { session }) {
  return ctx.get("workingDirectory")?.get(session) ?? session.header.cwd ?? process.cwd();
}
async function snapshot(ctx, agent, skills) {
  const cwd = directoryOf(ctx, agent);
  const preset = projection(ctx, agent, "agentPreset");
  return {
    ...lastRequest(agent.session) ?? await firstRequest(ctx, agent),
    logVersion: agent.session.header.version,
    cwd,
    preset,
    billedTokens: projection(ctx, agent, "contextPressure")?.pressureTokens,
    skills: await skills.of({ cwd, scope: agent }, preset),
    version: await hostVersion(),
    callable: callableTools(ctx, agent),
    sections: fixedSections(ctx, agent)
  };
}
function callableTools(ctx, agent) {
  const tools = ctx.get("tools");
  return tools && [...new Set([...tools.schemas(), ...tools.schemas(agent)].map(({ name: name2 }) => name2))];
}
function fixedSections(ctx, agent) {
  const layers = ctx.get("systemPrompt")?.layers;
  try {
    return [...layers?.merge?.(agent, (layer) => layer.sections).values() ?? []].filter(({ text }) => typeof text === "string").map(({ name: name2, text }) => ({ name: name2, text }));
  } catch {
    return [];
  }
}
function lastRequest(session) {
  const header = session.requestHeader();
  if (!header) return void 0;
  const messages = session.deriveMessages();
  const blocks = messages.filter(({ role }) => role === "user" || role === "system").filter(({ source }) => !CONVERSATION.includes(source?.kind ?? "user")).map((message) => {
    const { role, source, content } = message;
    return role === "system" ? { source, content } : { source, text: textOf(message) };
  });
  const compacted = justCompacted(session);
  return {
    provider: header.config.provider,
    model: header.config.model,
    tools: header.tools ?? [],
    system: [],
    blocks,
    // A compaction removes the blocks, and the next request sends new ones.
    compacted
  };
}
function justCompacted(session) {
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const type = session.eventAt(seq)?.type;
    if (type === "compaction/summary") return true;
    if (type === "assistant/message") break;
  }
  return false;
}
async function firstRequest(ctx, agent) {
  const { renderPrompt } = await import("@deepseek-ai/dsh-system-prompt");
  const assembly = await ctx.get("systemPrompt")?.assemble({ agent, scope: agent });
  return {
    provider: agent.options.provider,
    model: assembly?.variables.model ?? agent.options.model,
    tools: assembly?.tools ?? [],
    system: assembly ? [renderPrompt(assembly)] : []
  };
}
async function hostVersion() {
  try {
    return (await import("@deepseek-ai/dsh-app-boot")).getDshRuntimeVersion?.();
  } catch {
    return void 0;
  }
}

// src/host/doctor.ts
var HISTORY_WAIT_MS = 1500;
var CHANGES = ["tools/change", "skills/change", "system-prompt/change"];
var Doctor = class {
  constructor(ctx, settings, onDemand) {
    this.ctx = ctx;
    this.settings = settings;
    this.onDemand = onDemand;
    this.#audits = new Cache(settings.cacheTtlMs);
    this.#scans = new Cache(settings.cacheTtlMs);
    this.#skills = new SkillLists(ctx, settings.cacheTtlMs);
    for (const event of CHANGES) ctx.on(event, () => this.#audits.clear());
    ctx.effect(() => () => {
      this.engine.close();
      this.#scanner.close();
    });
  }
  ctx;
  settings;
  onDemand;
  engine = new Engine({ callMs: 2e4 });
  // A process of its own, so that a long scan of the logs delays neither the ring nor the guard.
  #scanner = new Engine({ callMs: 12e4, idleMs: 3e5, background: true });
  #audits;
  #scans;
  #skills;
  #lastScanned = "";
  /** `args` are those of `context_audit`; the engine checks them. */
  audit(question, args, regularTools = []) {
    const { agent, session, lang, refresh } = question;
    const params = {
      directory: this.#directory(question),
      profile: this.#profile,
      arguments: args,
      regularTools,
      lang
    };
    const predicted = !!agent && !agent.session.requestHeader();
    const key = [params, positionOf(question), this.onDemand.patterns];
    return this.#audits.get(
      key,
      refresh || predicted,
      async () => this.engine.call("audit", {
        ...params,
        snapshot: agent && {
          ...await snapshot(this.ctx, agent, this.#skills),
          ...await onDemandState(this.ctx, agent, this.onDemand)
        },
        session: agent ? void 0 : session?.header.id
      })
    );
  }
  history(question, cwd = "") {
    const { lang, refresh } = question;
    const params = { cwd: resolve2(this.#directory(question), cwd), profile: this.#profile, lang };
    return this.#scans.get(params, refresh, () => this.#scanner.call("history", params));
  }
  /** The history applied to the current audit, so that the figures of both agree. */
  async usage(question) {
    const { history } = await this.#currentHistory(question);
    const { report, switches } = await this.audit({ ...question, refresh: false }, {});
    return this.engine.call("usage", {
      report,
      switches: switchesOf(switches),
      history,
      lang: question.lang
    });
  }
  /** The audit's offer, without the tools that the history shows in regular use. */
  async onDemandOffer(question) {
    const { history } = await this.#currentHistory(question);
    return (await this.audit({ ...question, refresh: false }, {}, history.regularTools)).onDemand;
  }
  #currentHistory(question) {
    const position = String(positionOf(question));
    const refresh = question.refresh || position !== this.#lastScanned;
    this.#lastScanned = position;
    return this.history({ ...question, refresh });
  }
  /** A fresh audit, whose text ends with the history's facts if they come in time. */
  async explain(agent, lang, args) {
    const audit = await this.audit({ ...subjectOf(agent), lang, refresh: true }, args);
    const scan = await Promise.race([
      this.history({ lang, refresh: false }, audit.report.cwd).catch(() => void 0),
      sleep(HISTORY_WAIT_MS, void 0, { ref: false })
    ]);
    return { ...audit, text: [audit.text, scan?.text].filter(Boolean).join("\n\n") };
  }
  get #profile() {
    return basename(fileURLToPath(this.ctx.baseUrl));
  }
  #directory({ agent, session }) {
    if (agent) return directoryOf(this.ctx, agent);
    const fallback = this.settings.defaultCwd.replace(/^~(?=$|[\\/])/, () => homedir());
    return resolve2(session?.header.cwd ?? fallback);
  }
};
var positionOf = ({ session }) => [session?.header.id, session?.seq];

// src/host/guard-compaction.ts
var schema = { parse: (state) => state };
function projectCompaction(ctx) {
  ctx.inject(["sessionProjections"], ({ sessionProjections }) => {
    sessionProjections.register({
      key: COMPACTION_STATE,
      stateVersion: 1,
      stateSchema: schema,
      init: () => "idle",
      apply: nextState,
      wire: { viewSchema: schema, view: (state) => state }
    });
  });
}
function nextState(state, { type, data }) {
  if (type === "compaction/start") return "running";
  if (type === "compaction/end") {
    const { turn, error } = data;
    if (typeof turn === "number") return "idle";
    return error === void 0 ? "done" : "failed";
  }
  const resumed = type === "session/end-seed" && state === "running";
  return type === "turn/start" || resumed ? "idle" : state;
}

// src/host/guard-fallback.ts
var SHARE_OF_LIMIT = 0.7;
function fallbackTrigger({ model, compaction, summaryModel }) {
  const window = model?.contextWindow;
  if (!window) return null;
  const wall = window - (model.maxTokens ?? 0);
  const {
    auto,
    thresholdRatio = 1,
    headroomTokens = 0,
    maxTokens = 0,
    retainRatio = 0
  } = {
    ...compaction,
    ...compaction?.modelPolicies?.find(
      (policy) => policy.provider === model.provider && policy.model === model.model
    )
  };
  const others = [(summaryModel?.contextWindow ?? window) - maxTokens];
  if (auto) others.push(Math.min(window * thresholdRatio, wall - headroomTokens));
  const limit = Math.min(wall, ...others.filter((tokens) => tokens > wall * retainRatio));
  return Math.max(0, Math.floor(limit * SHARE_OF_LIMIT));
}

// src/host/guard-limits.ts
async function limitsOf(ctx, agent) {
  const choice2 = nextModel(ctx, agent);
  const compaction = agent ? compactionOf(ctx, agent) : {};
  const policy = compaction?.modelPolicies?.find(
    ({ provider: provider2, model: model2 }) => provider2 === choice2?.provider && model2 === choice2.model
  );
  const { summarizationProvider: provider, summarizationModel: model } = {
    ...compaction,
    ...policy
  };
  return {
    model: choice2 ? await sized(ctx, choice2, agent?.options.maxTokens) : null,
    compaction: compaction ?? null,
    compactCommand: !agent || ctx.get("commands")?.find(agent, "compact") !== void 0,
    summaryModel: provider && model ? await sized(ctx, { provider, model }) : null
  };
}
function nextModel(ctx, agent) {
  const picked = projection(ctx, agent, "modelSelection")?.next;
  return picked ?? ctx.get("agentDefaultModel")?.currentSelection();
}
function compactionOf(ctx, agent) {
  const service = ctx.get("agentPresets")?.serviceFor(agent, "compaction") ?? ctx.get("compaction");
  return service && (service.config ?? { auto: false });
}
async function sized(ctx, { provider, model }, maxTokens) {
  const info = await ctx.get("llm")?.resolveModelInfo(provider, model).catch(() => void 0);
  return {
    provider,
    model,
    contextWindow: info?.context?.contextWindow ?? null,
    maxTokens: maxTokens ?? info?.defaultMaxTokens ?? null
  };
}

// src/host/routes.ts
var STATUS = {
  input: 400,
  session: 404,
  internal: 500,
  missing: 503,
  version: 503,
  crashed: 503,
  timeout: 504
};
var headers = { "cache-control": "no-store" };
function serve(ctx, name2, handler) {
  ctx.inject(["connection", "sessionController"], ({ connection, sessionController }) => {
    connection.fetch.register({
      path: `/api/context-doctor/${name2}`,
      methods: ["GET"],
      requestBody: "buffered",
      async fetch(request) {
        const query = new URL(request.url).searchParams;
        try {
          const id = query.get("sessionId");
          const subject = id ? await findSession(ctx, sessionController, id) : {};
          return Response.json(await handler(query, subject), { headers });
        } catch (thrown) {
          const fault = Fault.from(thrown);
          const error = fault.say(query.get("lang") === "zh" ? "zh" : "en");
          return Response.json({ error, kind: fault.kind }, { status: STATUS[fault.kind], headers });
        }
      }
    });
  });
}
function languageOf(query) {
  return choice(query, "lang", ["en", "zh"]);
}
function wantsRefresh(query) {
  return ["1", "true"].includes(choice(query, "refresh", ["0", "1", "false", "true"]));
}
function choice(query, name2, options) {
  const given = query.get(name2) || options[0];
  const chosen = options.find((option) => option === given);
  if (chosen) return chosen;
  const list = options.join(", ");
  throw new Fault("input", `${name2} must be one of ${list}`, `${name2} 必须是以下之一：${list}`);
}

// src/host/guard.ts
var CHARACTERS_PER_CALL = 1e6;
function serveGuard(ctx, engine, threshold) {
  projectCompaction(ctx);
  const sent = /* @__PURE__ */ new WeakMap();
  let queue = Promise.resolve();
  async function advise(session, settings, withConversation) {
    const end = session?.seq ?? 0;
    let fromSeq = (session && sent.get(session)) ?? 0;
    for (let resends = 0; resends < 3; ) {
      const events = session ? partOf(session, fromSeq, end) : [];
      const toSeq = fromSeq + events.length;
      const conversation = withConversation && toSeq >= end;
      const answer2 = await engine.call("guard", {
        ...settings,
        fromSeq,
        events,
        conversation
      });
      if ("resendFrom" in answer2) {
        resends++;
        fromSeq = answer2.resendFrom;
        continue;
      }
      if (session) sent.set(session, toSeq);
      const { nextSeq: _, ...advice } = answer2;
      if (toSeq >= end) return advice;
      fromSeq = toSeq;
    }
    throw new Fault(
      "crashed",
      "Context Doctor's engine keeps stopping. Try again.",
      "Context Doctor 的引擎反复停止，请重试。"
    );
  }
  serve(ctx, "guard", async (query, { agent, session }) => {
    const settings = {
      sessionId: session?.header.id ?? null,
      cwd: session?.header.cwd,
      // It tells the engine which line of DSH this is.
      logVersion: session?.header.version ?? (HAS_CELLS ? 4 : 3),
      thresholdRatio: threshold(),
      lang: languageOf(query),
      subagent: session?.header.origin === "subagent",
      ringTokens: projection(ctx, agent, "contextPressure")?.projectedTokens,
      // A finished subagent has no agent to ask: its log gives the limits.
      ...session && !agent ? {} : await limitsOf(ctx, agent)
    };
    const advice = queue.then(() => advise(session, settings, query.get("conversation") === "1"));
    queue = advice.catch(() => {
    });
    return advice;
  });
  serve(ctx, "guard-fallback", async (_query, { agent }) => {
    const limits = await limitsOf(ctx, agent);
    return {
      thresholdRatio: threshold(),
      contextWindow: limits.model?.contextWindow ?? null,
      triggerTokens: fallbackTrigger(limits)
    };
  });
}
function partOf(session, fromSeq, end) {
  const events = [];
  let size = 0;
  for (const event of session.snapshotEvents(fromSeq, end)) {
    const slimmed = slim(event);
    size += JSON.stringify(slimmed).length;
    events.push(slimmed);
    if (size > CHARACTERS_PER_CALL) break;
  }
  return events;
}
function slim(event) {
  if (event.type !== "assistant/message" && event.type !== "tool/result") return event;
  return { ...event, data: { ...event.data, stream: void 0, meta: void 0 } };
}

// src/patterns.ts
function matcher(patterns) {
  const names = new Set(patterns);
  const starred = patterns.filter((pattern) => pattern.includes("*")).map(starMatcher);
  return (name2) => names.has(name2) || starred.some((test) => test(name2));
}
function starMatcher(pattern) {
  const [head = "", ...pieces] = pattern.split("*");
  const tail = pieces.pop() ?? "";
  return (name2) => {
    if (!name2.startsWith(head)) return false;
    let from = head.length;
    for (const piece of pieces) {
      const found = name2.indexOf(piece, from);
      if (found < 0) return false;
      from = found + piece.length;
    }
    return name2.length - tail.length >= from && name2.endsWith(tail);
  };
}
function patternsOf(value) {
  const list = value ?? [];
  const isPattern = (entry2) => typeof entry2 === "string" && /^[\w.*-]+$/.test(entry2);
  return Array.isArray(list) && list.every(isPattern) ? list : void 0;
}

// src/host/on-demand/lookup.ts
var MAX_NAMES = 200;
var MAX_NAME_CHARACTERS = 200;
var MAX_LOADED_BY_PATTERN = 100;
var MAX_LISTED = 200;
var MAX_NEAREST = 8;
var SUMMARY_CHARACTERS = 80;
var USAGE = `names must be a list of 1 to ${MAX_NAMES} tool names or patterns, each of at most ${MAX_NAME_CHARACTERS} characters`;
function namesIn(args) {
  const given = [args?.names].flat();
  if (!given.every((entry2) => typeof entry2 === "string")) return void 0;
  const names = given.flatMap((entry2) => entry2.replace(/[[\]"]/g, "").split(",")).map((name2) => name2.trim()).filter(Boolean);
  const fits = names.length > 0 && names.length <= MAX_NAMES;
  return fits && names.every(({ length }) => length <= MAX_NAME_CHARACTERS) ? names : void 0;
}
function matching(name2, tools) {
  const exact = tools.find((tool) => tool.name === name2);
  if (exact) return [exact];
  const matches = matcher([name2.toLowerCase()]);
  const whole = tools.filter((tool) => matches(tool.name.toLowerCase()));
  if (whole.length) return whole;
  const short = tools.filter((tool) => matches(shortName(tool).toLowerCase()));
  return new Set(short.map(prefixOf)).size === 1 ? short : [];
}
var shortName = (tool) => tool.name.slice(prefixOf(tool).length);
function loadedBy(names, tools) {
  return names.map((name2) => matching(name2, tools)).filter((found) => found.length <= MAX_LOADED_BY_PATTERN).flatMap((found) => found.map((tool) => tool.name));
}
function answer(names, tools) {
  const loaded = [...new Set(loadedBy(names, tools))];
  const notes = [...new Set(names)].flatMap((name2) => {
    const found = matching(name2, tools);
    if (found.length > MAX_LOADED_BY_PATTERN) return tooMany(name2, found);
    return found.length ? [] : server(name2, tools) ?? unknown(name2, tools);
  });
  return [...loaded.length ? [`Loaded: ${loaded.join(", ")}.`] : [], ...notes].join("\n\n");
}
function tooMany(pattern, found) {
  return `${JSON.stringify(pattern)} matches ${found.length} tools, too many to load at once. Choose by name, or search with words: ${listOf(found)}.`;
}
function listOf(tools) {
  const names = tools.slice(0, MAX_LISTED).map((tool) => tool.name);
  const rest = tools.length > MAX_LISTED ? `, and ${tools.length - MAX_LISTED} more` : "";
  return names.join(", ") + rest;
}
function server(name2, tools) {
  const prefix = `mcp__${name2.toLowerCase().replace(/^mcp__|__$/g, "")}__`;
  const own = tools.filter((tool) => prefixOf(tool).toLowerCase() === prefix);
  if (!own.length) return void 0;
  return `${JSON.stringify(name2)} is a server. Load the tools that you need by name: ${listOf(own)}.`;
}
function unknown(query, tools) {
  const lines = nearest(query, tools).map((tool) => `- ${tool.name}: ${summaryOf(tool)}`);
  const opening = `No tool is named ${JSON.stringify(query)}.`;
  if (!lines.length) return `${opening} None is similar; try other words.`;
  return [`${opening} The nearest, to load by name:`, ...lines].join("\n");
}
function summaryOf({ description }) {
  const [line = ""] = description.slice(0, 400).trim().split("\n", 1);
  const characters = [...line.replace(/\s+/g, " ").trim()];
  const cut = characters.length > SUMMARY_CHARACTERS ? "…" : "";
  return characters.slice(0, SUMMARY_CHARACTERS).join("") + cut;
}
function nearest(query, tools) {
  const wanted = query.toLowerCase().replace(/^mcp__/, "");
  const pairs = pairsOf(wanted);
  const scored = tools.map((tool) => {
    const name2 = tool.name.toLowerCase().replace(/^mcp__/, "");
    const forms = [name2, shortName(tool).toLowerCase()];
    const likeness = Math.max(...forms.map((form) => similarity(pairs, pairsOf(form))));
    const text = tool.description.toLowerCase();
    return { tool, name: name2, text, score: likeness > 0.5 ? 8 * likeness : 0 };
  });
  for (const word of new Set(wanted.match(/[a-z0-9]{2,}|[^\0-\x7f]{1,2}/gu))) {
    const holders = scored.filter(({ name: name2, text }) => name2.includes(word) || text.includes(word));
    const rarity = Math.log(1 + tools.length / holders.length);
    for (const holder of holders) holder.score += rarity * weight(word, holder.name);
  }
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score).slice(0, MAX_NEAREST).map(({ tool }) => tool);
}
function weight(word, name2) {
  if (name2.split(/[_-]/).includes(word)) return 2;
  return name2.includes(word) ? 1 : 0.5;
}
var pairsOf = (text) => new Set(Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2)));
function similarity(a, b) {
  return 2 * [...a].filter((pair) => b.has(pair)).length / (a.size + b.size);
}

// src/host/on-demand/loaded.ts
var BACKGROUND_JOB = /(started|moved to) background job /;
var SentTools = class {
  names = /* @__PURE__ */ new Set();
  loader;
  #next = 0;
  #isListed = matcher([]);
  #listed = /* @__PURE__ */ new Map();
  catchUp(session) {
    for (; this.#next < session.seq; this.#next++) {
      const event = session.eventAt(this.#next);
      if (event?.type !== "request/header") continue;
      for (const tool of event.data.header.tools ?? []) {
        this.names.add(tool.name);
        if (tool.name === LOAD_TOOLS && !this.loader) {
          this.loader = tool;
          this.#isListed = matcher(listedIn(tool.description));
          this.#listed.clear();
        }
      }
    }
    return this;
  }
  /** The index that a session was sent records the setting that it started with. */
  isListed(name2) {
    const listed = this.#listed.get(name2) ?? this.#isListed(name2);
    this.#listed.set(name2, listed);
    return listed;
  }
};
function justAskedFor(session, tools) {
  const names = [];
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const event = session.eventAt(seq);
    if (!event || event.type === "assistant/message") break;
    names.push(...askedFor(event, tools));
  }
  return names;
}
function askedFor({ type, data }, tools) {
  switch (type) {
    case "tool/call": {
      const call = data;
      if (call.name !== LOAD_TOOLS) return [call.name];
      return loadedBy(namesIn(parsed(call.arguments)) ?? [], tools);
    }
    case "tool/result":
      return BACKGROUND_JOB.test(JSON.stringify(data)) ? ["job_kill", "job_list", "job_output"] : [];
    case "goal/change":
      return ["get_goal", "update_goal"];
    case "subagent/descriptor":
      return data.mode === "one-shot" ? [] : ["send_message"];
    default:
      return [];
  }
}
function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return void 0;
  }
}

// src/host/on-demand/index.ts
var CODE_MODE = "run_code";
var LATE_TOOLS = `More tools to load with ${LOAD_TOOLS}:`;
var WRONG_VALUE = {
  en: "onDemand in the config of context-doctor must be a list of tool names and * patterns. Every tool is sent.",
  zh: "context-doctor 配置中的 onDemand 必须是由工具名和 * 通配模式组成的列表。现发送全部工具。"
};
var OnDemand = class {
  /** `setting` gives the current value of `onDemand`, right or wrong. */
  constructor(setting) {
    this.setting = setting;
  }
  setting;
  #sent = /* @__PURE__ */ new WeakMap();
  /** All of an agent's tools, at its latest assembly. */
  #tools = /* @__PURE__ */ new WeakMap();
  #registered = /* @__PURE__ */ new Map();
  get patterns() {
    return patternsOf(this.setting()) ?? [];
  }
  get problems() {
    return patternsOf(this.setting()) ? [] : [WRONG_VALUE];
  }
  listen(ctx) {
    ctx.on("system-prompt/assemble", async (_assembly, { agent, signal }, next) => {
      const assembly = await next();
      if (!agent) return assembly;
      try {
        const reduced = this.reduce(assembly, agent);
        if (signal && reduced !== assembly) this.#register(agent);
        return reduced;
      } catch (error) {
        console.error("context-doctor: every tool is sent:", error);
        return assembly;
      }
    });
    ctx.effect(() => () => {
      for (const unregister of this.#registered.values()) unregister();
    });
  }
  toolsOf(agent) {
    return this.#tools.get(agent) ?? [];
  }
  reduce(assembly, agent) {
    const tools = assembly.tools.filter((tool) => tool.name !== LOAD_TOOLS || !isOurs(tool));
    this.#tools.set(agent, tools);
    const whole = tools.length === assembly.tools.length ? assembly : { ...assembly, tools };
    if (tools.some(({ name: name2 }) => name2 === CODE_MODE || name2 === LOAD_TOOLS)) return whole;
    const { session } = agent;
    const sent = (this.#sent.get(session) ?? new SentTools()).catchUp(session);
    this.#sent.set(session, sent);
    const { patterns } = this;
    if (!patterns.length && !sent.loader) return whole;
    const isSet = matcher(patterns);
    const needed = /* @__PURE__ */ new Set([...alwaysSent, ...justAskedFor(session, tools)]);
    if (assembly.sections.some(({ name: name2, text }) => name2 === "plan:policy" && text)) {
      needed.add("exit_plan_mode");
    }
    const waits = ({ name: name2 }) => !sent.names.has(name2) && !needed.has(name2) && (sent.isListed(name2) || isSet(name2));
    const waiting = tools.filter(waits);
    if (!waiting.length && !sent.loader) return whole;
    const late = sent.loader ? waiting.filter(({ name: name2 }) => !sent.isListed(name2)) : [];
    const notes = late.length ? [{ name: LOAD_TOOLS, text: `${LATE_TOOLS}
${indexOf(late)}` }] : [];
    return {
      ...assembly,
      tools: [...tools.filter((tool) => !waits(tool)), sent.loader ?? loader(waiting)],
      contexts: [...assembly.contexts, ...notes]
    };
  }
  /** For this agent alone: code mode would print a global tool into every request. */
  #register(agent) {
    if (this.#registered.has(agent)) return;
    const unregister = agent.ctx.tools.register({
      ...loader([]),
      output: { schema: { type: "object" }, render: (_args, { text }) => [{ type: "text", text }] },
      execute: async (args, call) => {
        const names = namesIn(args);
        if (!names) throw new Error(USAGE);
        return { text: answer(names, this.toolsOf(call.agent ?? agent)) };
      }
    });
    this.#registered.set(agent, unregister);
    agent.ctx.effect(() => () => this.#registered.delete(agent));
  }
};

// ../src/context_doctor/hosts/dsh/plugin_tool.json
var plugin_tool_default = {
  name: "context_audit",
  description: "Audit the token cost of instructions, skills and tools sent with every request, and what to cut.",
  parameters: {
    type: "object",
    properties: {
      cwd: { type: "string" },
      includeSkillBodies: { type: "boolean" },
      maxSkillBodies: { type: "integer" },
      detail: { type: "string", enum: ["summary", "developer"] }
    }
  }
};

// src/host/tool.ts
var MORE = 'Pass detail: "developer" for the whole report.';
function addTool(ctx, doctor) {
  ctx.inject(["tools"], ({ tools }) => {
    tools.register({
      ...plugin_tool_default,
      output: {
        schema: { type: "object" },
        // Code mode prints this schema into every request.
        render: (_args, { text }) => [{ type: "text", text }]
      },
      // In code mode the whole value reaches the model if its program returns it.
      async execute(args, { agent }) {
        const { report, text } = await doctor.explain(agent, "en", args);
        return "receipt" in report ? { ...report, text } : { total: report.total, text, more: MORE };
      }
    });
  });
}

// src/host/index.ts
var name = "context-doctor";
function apply(ctx, config) {
  const { settings, problems } = readConfig(config);
  const live = liveSettings(ctx, config);
  const onDemand = new OnDemand(() => live().onDemand);
  onDemand.listen(ctx);
  const threshold = () => thresholdOf(live().thresholdRatio);
  const allProblems = () => [...problems, ...threshold().problems, ...onDemand.problems];
  for (const { en } of allProblems()) console.error(`context-doctor: ${en}`);
  const doctor = new Doctor(ctx, settings, onDemand);
  const setLanguage = addCommand(ctx, doctor);
  if (settings.tool) addTool(ctx, doctor);
  function question(query, subject) {
    const lang = languageOf(query);
    if (query.has("lang")) setLanguage(lang);
    return { ...subject, lang, refresh: wantsRefresh(query) };
  }
  serve(ctx, "audit", async (query, subject) => {
    const asked = question(query, subject);
    const args = { cwd: query.get("cwd") || void 0, detail: query.get("detail") || void 0 };
    const {
      report,
      switches,
      cards,
      sections,
      losesText,
      onDemand: offer
    } = await doctor.audit(asked, args);
    return {
      ...report,
      switches,
      cards,
      onDemand: offer,
      sections,
      losesText,
      configProblems: allProblems().map((problem) => problem[asked.lang]),
      subagent: subject.session?.header.origin === "subagent"
    };
  });
  serve(ctx, "history", async (query, subject) => {
    return (await doctor.history(question(query, subject), query.get("cwd") ?? "")).history;
  });
  serve(ctx, "usage", (query, subject) => doctor.usage(question(query, subject)));
  serve(ctx, "on-demand", (query, subject) => doctor.onDemandOffer(question(query, subject)));
  serveGuard(ctx, doctor.engine, () => threshold().ratio);
}
export {
  Config,
  apply,
  name
};
