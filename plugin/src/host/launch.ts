// How the engine's process starts, and what it may see.
import { type ChildProcessByStdio, spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { constants, setPriority } from 'node:os'
import { parse, resolve } from 'node:path'
import type { Readable, Writable } from 'node:stream'
import { Fault } from './fault'

export type EngineProcess = ChildProcessByStdio<Writable, Readable, null>

const INTERPRETER_FILE = new URL('engine.json', import.meta.url)
const FOLDERS = /^(HOME|USERPROFILE|DSH_HOME|DSH_AGENTS_HOME|DSH_BUNDLED_SKILL_DIR)$/i
const SETTINGS =
  /^(PATH|SYSTEMROOT|APPDATA|TE?MP|TMPDIR|LANG|LC_\w+|PYTHONUSERBASE|DSH_TOOLS_MODE)$/i

/** Only what is listed: the host's own environment holds the API key. */
function environment(): Record<string, string> {
  const passed: Record<string, string> = {}
  for (const [name, value] of Object.entries(process.env)) {
    if (!value) continue
    if (FOLDERS.test(name)) passed[name] = value.startsWith('~') ? value : resolve(value)
    else if (SETTINGS.test(name)) passed[name] = value
  }
  return passed
}

function command(): [string, string[]] {
  if (!existsSync(INTERPRETER_FILE)) return ['context-doctor', ['engine']]
  const { python } = JSON.parse(readFileSync(INTERPRETER_FILE, 'utf8'))
  // -P keeps the working directory off the import path; -I would also hide `pip install --user`.
  return [python, ['-P', '-m', 'context_doctor', 'engine']]
}

export function launch(): EngineProcess {
  try {
    return spawn(...command(), {
      cwd: parse(process.cwd()).root, // Not the audited project: none of its code may run.
      env: environment(),
      stdio: ['pipe', 'pipe', 'inherit'],
      windowsHide: true,
    })
  } catch {
    throw cannotStart()
  }
}

export function lowerPriority({ pid }: EngineProcess): void {
  try {
    if (pid) setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL)
  } catch {
    // It has ended already, or its priority is lower already.
  }
}

export function cannotStart(): Fault {
  if (existsSync(INTERPRETER_FILE)) {
    return new Fault(
      'missing',
      "Context Doctor's engine cannot start: its Python has moved or lost the package. " +
        'Run `context-doctor install` again.',
      'Context Doctor 的引擎无法启动：它的 Python 已被移动，或不再装有该包。' +
        '请重新运行 `context-doctor install`。',
    )
  }
  return new Fault(
    'missing',
    "Context Doctor's engine is not installed. Install the Python package from its " +
      'repository, not from PyPI (see docs/agent-setup.md there), then run `context-doctor install`.',
    'Context Doctor 的引擎未安装。请从项目仓库而不是 PyPI 安装 Python 包（见其中的 ' +
      'docs/agent-setup.md），再运行 `context-doctor install`。',
  )
}
