import { Cache } from './cache'
import type { Context, Skill, SkillLookup, Skills } from './dsh'

/** Listing makes the host read every skill file, so a list is kept until the host sees a change. */
export class SkillLists {
  readonly #lists: Cache<object[]>

  constructor(
    private readonly ctx: Context,
    ttlMs: number,
  ) {
    this.#lists = new Cache(ttlMs)
    ctx.on('skills/change', () => this.#lists.clear())
  }

  async of(lookup: SkillLookup, preset: unknown): Promise<object[] | undefined> {
    const skills = this.ctx.get('skills')
    if (!skills) return undefined
    const key = [lookup.cwd, lookup.scope.session.header.id, preset]
    return this.#lists.get(key, false, async () => (await candidates(skills, lookup)).map(describe))
  }
}

/** Every provider's skills, the winner of a name first: a later layer, then a lower rank. */
async function candidates(skills: Skills, lookup: SkillLookup): Promise<Skill[]> {
  try {
    const layers = [skills.layers.global, ...skills.layers.chainLayers(lookup.scope)].reverse()
    const lists = await Promise.all(layers.map((each) => skills.listLayerCandidates(each, lookup)))
    return lists.flatMap(({ entries }) =>
      entries.map(({ candidate }) => candidate).sort((a, b) => a.rank - b.rank),
    )
  } catch {
    return (await skills.snapshot(lookup)).skills // The internals have changed; this lacks shadowed skills.
  }
}

function describe({ name, description, source, provider, path, invocation }: Skill): object {
  return { name, description, source, provider, path, modelInvocable: invocation?.modelInvocable }
}
