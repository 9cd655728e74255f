// Built from plugin/src by `npm run build`. Do not edit.

// src/host/index.ts
import z2 from "@deepseek-ai/schemastery";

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
  get(question, refresh, answer) {
    const key = JSON.stringify(question);
    const known = this.#entries.get(key);
    const usable = known && !refresh && known.expires > performance.now();
    const entry = usable ? known : this.#watch(answer());
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    for (const stale of [...this.#entries.keys()].slice(0, -MAX_ENTRIES)) {
      this.#entries.delete(stale);
    }
    return entry.value;
  }
  clear() {
    this.#entries.clear();
  }
  #watch(value) {
    const entry = { value, expires: Infinity };
    const expireIn = (ms) => () => {
      entry.expires = performance.now() + ms;
    };
    value.then(expireIn(this.ttlMs), expireIn(0));
    return entry;
  }
};

// src/host/engine.ts
import { createInterface } from "node:readline";

// src/host/fault.ts
var Fault = class _Fault extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
  kind;
  static from(error) {
    if (error instanceof _Fault) return error;
    console.error("context-doctor:", error);
    return new _Fault("internal", error instanceof Error ? error.message : String(error));
  }
};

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
      // Never the audited project, whose files are not ours to run.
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
  return new Fault(
    "missing",
    existsSync(INTERPRETER_FILE) ? "Context Doctor's engine cannot start: its Python has moved or lost the package. Run `context-doctor install` again." : "Context Doctor's engine is not installed. Install the Python package from its repository, not from PyPI (see docs/agent-setup.md there), then run `context-doctor install`."
  );
}

// src/host/engine.ts
var Engine = class {
  constructor(limits) {
    this.limits = limits;
  }
  limits;
  #child;
  #settle;
  #queue = Promise.resolve();
  #idle;
  #lastId = 0;
  #closed = false;
  /** Calls take turns, so one that crashes or overruns fails alone. Rejects with a `Fault`. */
  call(method, params) {
    const answer = this.#queue.then(() => this.#ask(method, params));
    this.#queue = answer.catch(() => {
    });
    return answer;
  }
  close() {
    this.#closed = true;
    this.#stop(new Fault("crashed", "Context Doctor was unloaded."));
  }
  async #ask(method, params) {
    if (this.#closed) throw new Fault("crashed", "Context Doctor was unloaded.");
    const { callMs, idleMs } = this.limits;
    const line = JSON.stringify({ id: ++this.#lastId, version: "0.1.0", method, params });
    this.#child ??= this.#start();
    this.#child.stdin.write(`${line}
`);
    clearTimeout(this.#idle);
    const overdue = `Context Doctor's engine gave no answer in ${callMs / 1e3} s. Try again.`;
    const deadline = setTimeout(() => this.#stop(new Fault("timeout", overdue)), callMs);
    const outcome = await new Promise((resolve3) => {
      this.#settle = resolve3;
    });
    clearTimeout(deadline);
    if (idleMs) this.#idle = setTimeout(() => this.#stop(crashed()), idleMs).unref();
    if (outcome instanceof Fault) throw outcome;
    if (!outcome.error) return outcome.result;
    const { kind, message } = outcome.error;
    if (kind === "internal") throw new Fault(kind, `Context Doctor failed with ${message}.`);
    if (kind !== "version") throw new Fault(kind, message);
    const mismatch = new Fault(
      kind,
      `The Context Doctor plugin is ${"0.1.0"}, but its engine is ${message}. Run \`context-doctor install\` again, then restart DSH.`
    );
    this.#stop(mismatch);
    throw mismatch;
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
        this.#settle?.(JSON.parse(line));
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
    this.#settle?.(fault);
  }
};
var crashed = () => new Fault("crashed", "Context Doctor's engine stopped. Try again.");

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

// src/host/snapshot.ts
var INJECTED = ["agent-instructions", "skill-catalog"];
var textOf = ({ content }) => content.map(({ text }) => text ?? "").join("");
function directoryOf(ctx, { session }) {
  return ctx.get("workingDirectory")?.get(session) ?? session.header.cwd ?? process.cwd();
}
async function snapshot(ctx, agent, skills) {
  const cwd = directoryOf(ctx, agent);
  const projections = ctx.get("sessionProjections")?.snapshot(agent.session).values;
  return {
    ...lastRequest(agent.session) ?? await firstRequest(ctx, agent),
    logVersion: agent.session.header.version,
    cwd,
    preset: projections?.agentPreset,
    billedTokens: projections?.contextPressure?.pressureTokens,
    skills: await skills.of({ cwd, scope: agent }, projections?.agentPreset),
    version: await hostVersion()
  };
}
function lastRequest(session) {
  const header = session.requestHeader();
  if (!header) return void 0;
  const messages = session.deriveMessages();
  const blocks = messages.filter(({ source }) => source && INJECTED.includes(source.kind)).map((message) => ({ text: textOf(message), source: message.source }));
  const compacted = justCompacted(session);
  return {
    model: header.config.model,
    tools: header.tools ?? [],
    system: messages.filter(({ role }) => role === "system").map(textOf).filter(Boolean),
    // A compaction takes the blocks away, and the next request sends them afresh.
    blocks: compacted ? null : blocks,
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
var PATIENCE_MS = 1500;
var CHANGES = ["tools/change", "skills/change", "system-prompt/change"];
var Doctor = class {
  constructor(ctx, settings) {
    this.ctx = ctx;
    this.settings = settings;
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
  engine = new Engine({ callMs: 2e4 });
  // A process of its own, so that a long scan of the logs delays neither the ring nor the guard.
  #scanner = new Engine({ callMs: 12e4, idleMs: 3e5, background: true });
  #audits;
  #scans;
  #skills;
  /** `args` are those of `context_audit`; the engine checks them. */
  audit({ agent, lang, refresh }, args) {
    const params = {
      directory: this.#directory(agent),
      profile: this.#profile,
      arguments: args,
      lang
    };
    const moment = [agent?.session.header.id, agent?.session.seq];
    return this.#audits.get(
      [params, moment],
      refresh,
      async () => this.engine.call("audit", {
        ...params,
        snapshot: agent && await snapshot(this.ctx, agent, this.#skills)
      })
    );
  }
  history({ agent, lang, refresh }, cwd = "") {
    const params = { cwd: resolve2(this.#directory(agent), cwd), profile: this.#profile, lang };
    return this.#scans.get(params, refresh, () => this.#scanner.call("history", params));
  }
  /** A fresh audit, whose text ends with the history's facts if they come in time. */
  async explain(agent, lang, args) {
    const { report, text } = await this.audit({ agent, lang, refresh: true }, args);
    const scan = await Promise.race([
      this.history({ agent, lang, refresh: false }, report.cwd).catch(() => void 0),
      sleep(PATIENCE_MS, void 0, { ref: false })
    ]);
    return { report, text: [text, scan?.text].filter(Boolean).join("\n\n") };
  }
  get #profile() {
    return basename(fileURLToPath(this.ctx.baseUrl));
  }
  #directory(agent) {
    if (agent) return directoryOf(this.ctx, agent);
    return resolve2(this.settings.defaultCwd?.replace(/^~(?=$|[\\/])/, () => homedir()) ?? "");
  }
};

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
  const projections = agent && ctx.get("sessionProjections")?.snapshot(agent.session).values;
  return projections?.modelSelection?.next ?? ctx.get("agentDefaultModel")?.currentSelection();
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

// src/host/guard-threshold.ts
import z from "@deepseek-ai/schemastery";

// src/advice.ts
var SETTINGS_ID = "context-doctor";
var DEFAULT_THRESHOLD = 0.8;

// src/host/guard-threshold.ts
var ratio = z.number().min(Number.MIN_VALUE).max(1).default(DEFAULT_THRESHOLD).description('The share of the context window at which "Compact now" always appears.');
var thresholdSchema = ratio.volatile?.() ?? ratio;
function liveThreshold(ctx, field) {
  if (typeof field !== "number") return () => field.get();
  let saved;
  ctx.inject(["settings"], ({ settings }) => {
    const base = { thresholdRatio: field };
    try {
      saved = settings.register?.(SETTINGS_ID, z.object({ thresholdRatio: ratio }), { base });
    } catch (error) {
      console.error(`context-doctor: settings.yaml: ${error}. Using ${field}.`);
    }
  });
  return () => saved?.get().thresholdRatio ?? field;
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
    async function agentOf(sessionId) {
      if (!sessionId) return void 0;
      const { agent } = await sessionController.resolveAgent(sessionId);
      if (!agent) throw new Fault("session", "sessionId names no session that can be opened");
      return agent;
    }
    connection.fetch.register({
      path: `/api/context-doctor/${name2}`,
      methods: ["GET"],
      requestBody: "buffered",
      async fetch(request) {
        try {
          const query = new URL(request.url).searchParams;
          const agent = await agentOf(query.get("sessionId"));
          return Response.json(await handler(query, agent), { headers });
        } catch (error) {
          const { kind, message } = Fault.from(error);
          return Response.json({ error: message, kind }, { status: STATUS[kind], headers });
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
  if (!chosen) throw new Fault("input", `${name2} must be one of ${options.join(", ")}`);
  return chosen;
}

// src/host/guard.ts
var CHARACTERS_PER_CALL = 1e6;
function serveGuard(ctx, engine, field) {
  const threshold = liveThreshold(ctx, field);
  const sent = /* @__PURE__ */ new WeakMap();
  let queue = Promise.resolve();
  async function advise(session, settings) {
    const end = session?.seq ?? 0;
    let fromSeq = (session && sent.get(session)) ?? 0;
    for (let resends = 0; resends < 3; ) {
      const events = session ? partOf(session, fromSeq, end) : [];
      const toSeq = fromSeq + events.length;
      const answer = await engine.call("guard", { ...settings, fromSeq, events });
      if ("resendFrom" in answer) {
        resends++;
        fromSeq = answer.resendFrom;
        continue;
      }
      if (session) sent.set(session, toSeq);
      const { nextSeq: _, ...advice } = answer;
      if (toSeq >= end) return advice;
      fromSeq = toSeq;
    }
    throw new Fault("crashed", "Context Doctor's engine keeps stopping. Try again.");
  }
  serve(ctx, "guard", async (query, agent) => {
    const settings = {
      sessionId: agent?.session.header.id ?? null,
      // It tells the engine the host's line; without a session, only 0.2.1 has a live field.
      logVersion: agent?.session.header.version ?? (typeof field === "number" ? 3 : 4),
      thresholdRatio: threshold(),
      lang: languageOf(query),
      ...await limitsOf(ctx, agent)
    };
    const advice = queue.then(() => advise(agent?.session, settings));
    queue = advice.catch(() => {
    });
    return advice;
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

// src/host/index.ts
var name = "context-doctor";
var Config = z2.object({
  defaultCwd: z2.string().description("The directory audited when a call names no session."),
  cacheTtlMs: z2.number().min(0).default(6e4).description("How long a report is reused."),
  thresholdRatio: thresholdSchema,
  tool: z2.boolean().default(true).description("Offer context_audit to the model.")
});
function apply(ctx, config) {
  const doctor = new Doctor(ctx, config);
  const languages = /* @__PURE__ */ new WeakMap();
  function question(query, agent) {
    const lang = languageOf(query);
    if (agent && query.has("lang")) languages.set(agent, lang);
    return { agent, lang, refresh: wantsRefresh(query) };
  }
  serve(ctx, "audit", async (query, agent) => {
    const args = { cwd: query.get("cwd") || null, detail: query.get("detail") || null };
    return (await doctor.audit(question(query, agent), args)).report;
  });
  serve(ctx, "history", async (query, agent) => {
    return (await doctor.history(question(query, agent), query.get("cwd") ?? "")).history;
  });
  serveGuard(ctx, doctor.engine, config.thresholdRatio);
  addCommand(ctx, doctor, languages);
  if (config.tool) addTool(ctx, doctor);
}
function addCommand(ctx, doctor, languages) {
  ctx.inject(["commands"], ({ commands }) => {
    commands.register({
      name: "context-audit",
      description: "Show what every request carries, and what to cut",
      input: { hint: "[developer]" },
      // Without it, a command with an argument goes to the model.
      async handler({ agent, rawInput }) {
        try {
          const args = { detail: rawInput.trim().toLowerCase() || null };
          const { text } = await doctor.explain(agent, languages.get(agent) ?? "en", args);
          return { kind: "success", text };
        } catch (error) {
          return { kind: "error", text: Fault.from(error).message };
        }
      }
    });
  });
}
function addTool(ctx, doctor) {
  ctx.inject(["tools"], ({ tools }) => {
    tools.register({
      ...plugin_tool_default,
      output: {
        schema: { type: "object" },
        // Code mode prints this schema into every request.
        render: (_args, { text }) => [{ type: "text", text }]
      },
      async execute(args, { agent }) {
        const { report, text } = await doctor.explain(agent, "en", args);
        return { ...report, text };
      }
    });
  });
}
export {
  Config,
  apply,
  name
};
