// /context-audit, in the user's language.
import { type Language, speaker } from '../language'
import { COMMAND } from '../report'
import type { Doctor } from './doctor'
import type { Context, Services } from './dsh'
import { Fault } from './fault'

/** Only the browser knows the language, so the routes report it through the returned function. */
export function addCommand(ctx: Context, doctor: Doctor): (language: Language) => void {
  let lang: Language = 'en'
  let registerAgain = () => {}

  const register = (commands: Services['commands']) =>
    commands.register({
      name: COMMAND,
      description: speaker(lang)(
        'Show what every request carries, and what to cut',
        '查看每次请求携带的内容，以及可以删减什么',
      ),
      input: { hint: '[developer]' }, // Without it, a command with an argument goes to the model.
      async handler({ agent, rawInput }) {
        try {
          const args = { detail: rawInput.trim().toLowerCase() || null }
          return { kind: 'success', text: (await doctor.explain(agent, lang, args)).text }
        } catch (error) {
          return { kind: 'error', text: Fault.from(error).say(lang) }
        }
      },
    })

  ctx.inject(['commands'], ({ commands }) => {
    let unregister = register(commands)
    registerAgain = () => {
      unregister()
      unregister = register(commands)
    }
  })
  return (language) => {
    if (language === lang) return
    lang = language
    registerAgain() // The host does not translate a plugin's description.
  }
}
