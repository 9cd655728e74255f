// Built from plugin/src by `npm run build`. Do not edit.

// src/host/index.ts
import z from "@deepseek-ai/schemastery";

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
    return new _Fault("internal", error instanceof Error ? error.message : String(error));
  }
};

// src/host/launch.ts
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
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
function cannotStart() {
  return new Fault(
    "missing",
    existsSync(INTERPRETER_FILE) ? "Context Doctor's engine cannot start: its Python has moved or lost the package. Run `context-doctor install` again." : "Context Doctor's engine is not installed. Install the Python package `context-doctor`, then run `context-doctor install`."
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
    const outcome = await new Promise((resolve2) => {
      this.#settle = resolve2;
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

// src/host/snapshot.ts
var INJECTED = ["agent-instructions", "skill-catalog"];
var textOf = ({ content }) => content.map(({ text }) => text ?? "").join("");
function directoryOf(ctx, { session }) {
  return ctx.get("workingDirectory")?.get(session) ?? session.header.cwd ?? process.cwd();
}
async function snapshot(ctx, agent) {
  const cwd = directoryOf(ctx, agent);
  const projections = ctx.get("sessionProjections")?.snapshot(agent.session).values;
  const skills = ctx.get("skills");
  return {
    ...lastRequest(agent.session) ?? await firstRequest(ctx, agent),
    logVersion: agent.session.header.version,
    cwd,
    preset: projections?.agentPreset,
    billedTokens: projections?.contextPressure?.pressureTokens,
    skills: skills && (await candidates(skills, { cwd, scope: agent })).map(describe),
    version: await hostVersion()
  };
}
function lastRequest(session) {
  const header = session.requestHeader();
  if (!header) return void 0;
  const messages = session.deriveMessages();
  const blocks = messages.filter(({ source }) => source && INJECTED.includes(source.kind)).map((message) => ({ text: textOf(message), source: message.source }));
  return {
    model: header.config.model,
    tools: header.tools ?? [],
    system: messages.filter(({ role }) => role === "system").map(textOf).filter(Boolean),
    // A compaction takes the blocks away, and the next request sends them afresh.
    blocks: justCompacted(session) ? null : blocks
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
async function hostVersion() {
  try {
    return (await import("@deepseek-ai/dsh-app-boot")).getDshRuntimeVersion?.();
  } catch {
    return void 0;
  }
}

// src/host/index.ts
var name = "context-doctor";
var Config = z.object({
  defaultCwd: z.string().description("The directory audited when a call names no session."),
  cacheTtlMs: z.number().min(0).default(6e4).description("How long a report is reused."),
  tool: z.boolean().default(true).description("Offer context_audit to the model.")
});
function apply(ctx, _config) {
  const engine = new Engine({ callMs: 2e4 });
  ctx.effect(() => () => engine.close());
  serve(
    ctx,
    "audit",
    async (_query, agent) => engine.call("audit", { snapshot: agent && await snapshot(ctx, agent) })
  );
}
export {
  Config,
  apply,
  name
};
